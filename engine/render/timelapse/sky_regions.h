#pragma once

#include <vector>

#include "engine/core/rect.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::render {

/// A partition of the render grid, so that each region can use a shader specialisation with the fewest fetches.
struct SkyRegions {
    /// Contains only sky pixels.
    std::vector<Rect> sky;
    /// May contain sky, ground and mixed pixels.
    std::vector<Rect> skyline;
    /// Contains only ground pixels.
    std::vector<Rect> ground;
};

/// Cuts the grid into vertical strips, and each strip into one rectangle of each region, which may be empty.
[[nodiscard]] SkyRegions partition_sky_regions(const scene::TimelapseScene& scene, Size grid_size);

}  // namespace lume::render
