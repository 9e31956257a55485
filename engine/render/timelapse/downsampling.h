#pragma once

#include <span>

#include "engine/core/rect.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::render {

/// The editable per-pixel factors at the scene's size, encoded as in TimelapseScene.
struct SurfacePlanes {
    const Image<Rgba8>& skylight;
    const Image<Rgba8>& sunlight;
    const Image<glm::u16vec2>& orientation;
    const Image<scene::TermWeightCodes>& terms;
    /// r: force lit; g: force shadow; b: gloss; a: slice time. An empty image means all zero.
    const Image<Rgba8>& edit_masks;
};

// On a software device the cost is per fetch, not per byte, so the five planes are packed into two wide textures.
struct SurfaceTexel {
    Rgba8 skylight;
    Rgba8 sunlight;
    scene::TermWeightCodes terms;
};
struct OrientationTexel {
    glm::u16vec2 orientation;
    Rgba8 edit_masks;
};

/// Box-filters `planes` to `grid_size`, and packs the grid texels in `area` into the two outputs in row-major order.
/// At the scene's size the values are copied exactly.
void downsample_surface(const SurfacePlanes& planes, Size grid_size, const Rect& area,
                        std::span<SurfaceTexel> surface_texels, std::span<OrientationTexel> orientation_texels);

/// Downsamples `intervals` to `grid_size`. Shadow edge times cannot be averaged, so each texel keeps two
/// representatives: `primary` is the pixel at its centre, and `secondary` is the pixel with the largest area-weighted
/// distance from that one. The fraction of the texel that is closer to the secondary is stored, in units of 1/15, in
/// place of the softness code of the secondary's last edge.
void downsample_shadows(const Image<scene::SunlitIntervals>& intervals, Size grid_size,
                        std::span<scene::SunlitIntervals> primary, std::span<scene::SunlitIntervals> secondary);

}  // namespace lume::render
