#pragma once

#include <vector>

#include "engine/core/lru_cache.h"
#include "engine/gpu/command_list.h"
#include "engine/render/timelapse/edited_planes.h"
#include "engine/render/timelapse/sky_regions.h"

namespace lume::render {

/// The sunlit intervals of one shadow span; see downsample_shadows. At the scene's size both are the same texture.
struct ShadowTextures {
    gpu::Texture primary;
    gpu::Texture secondary;
};

/// The per-pixel factors of a time-lapse on the device, at one grid size. Each texture is uploaded on first use.
class FactorTextures {
public:
    FactorTextures(gpu::CommandList& commands, const scene::TimelapseScene& scene, Size grid_size);

    [[nodiscard]] bool is_downsampled() const { return grid_size_ != scene_.size(); }
    [[nodiscard]] const SkyRegions& regions() const { return regions_; }

    /// Returns bindings 1 and 2 of timelapse_surface.glsl with `edits` applied. Only the region that differs from the
    /// last call is uploaded.
    [[nodiscard]] std::vector<gpu::TextureBinding> update_surface_textures(EditedPlanes& planes, const EditList& edits);
    /// `span_index` indexes TimelapseScene::shadow_spans. Recently used spans are cached in up to a quarter of device
    /// memory.
    [[nodiscard]] const ShadowTextures& get_shadow_textures(int span_index);

private:
    gpu::CommandList& commands_;
    const scene::TimelapseScene& scene_;
    Size grid_size_;
    SkyRegions regions_;
    EditList uploaded_edits_;
    gpu::Texture surface_texture_;
    gpu::Texture orientation_texture_;
    LruCache<int, ShadowTextures> shadow_cache_;
};

}  // namespace lume::render
