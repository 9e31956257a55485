#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <vector>

#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

/// A 4-connected component of one label.
struct LabelRegion {
    /// The boundary between the region's `pixel` and the differently labelled one at `pixel + outward_normal`.
    struct BoundaryEdge {
        glm::ivec2 pixel;
        glm::ivec2 outward_normal;
        std::uint8_t neighbour_label = 0;
    };

    std::uint8_t label = 0;
    std::vector<glm::ivec2> pixels;
    std::vector<BoundaryEdge> boundary;
};

/// Assigns `select_label(region)` to each region of fewer than `area_threshold_px` pixels, the smallest first.
void relabel_small_regions(scene::LayerAssignment& labels, int area_threshold_px,
                           const std::function<std::uint8_t(const LabelRegion&)>& select_label);

/// Merges each region of fewer than `min_area_px` pixels into the label that shares most of its boundary.
void remove_small_regions(scene::LayerAssignment& labels, int min_area_px);

}  // namespace lume::shapetime
