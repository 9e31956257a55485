#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "analysis/synthetic/town/solid.h"

namespace lume::synthetic {

/// Computes the visible fraction of the solar disc for one sun direction. A convex solid has a convex silhouette, and
/// each silhouette edge bounds a half-plane of the disc. The disc is a bit mask of 64 samples, so overlapping or
/// adjacent occluders combine exactly (after Schwarz and Stamminger 2007, "Bitmask soft shadows").
class SoftShadows {
public:
    /// The solids must outlive it. `grid_side` is the acceleration grid's side in cells, and affects only speed.
    SoftShadows(std::span<const Solid> static_solids, std::span<const Solid> dynamic_solids, glm::vec3 sun_direction,
                int grid_side);

    /// Returns 0 to 1. Hard edges are antialiased over `filter_radius` metres. `receiver` is not tested as an occluder.
    [[nodiscard]] float compute_visibility(glm::vec3 point, float filter_radius, const Solid* receiver) const;

private:
    struct SilhouetteEdge {
        /// Affine functions of light-space (x, y, 1): the signed distance to the edge, which is positive inside, and
        /// the light-space z of the edge's nearest point.
        glm::vec3 distance_function;
        glm::vec3 height_function;
        float min_height;
        float max_height;
        /// The quantised direction of the inward normal.
        int angle_index;
    };
    struct Caster {
        const Solid* solid;
        std::vector<SilhouetteEdge> edges;
        /// The faces that point away from the sun. A point is behind the solid only if it is outside one of them.
        std::vector<glm::vec4> back_planes;
        /// In light space.
        glm::vec3 bounds_min;
        glm::vec3 bounds_max;
        float max_penumbra_radius;
    };

    [[nodiscard]] Caster make_caster(const Solid& solid) const;
    void insert_into_grid(const Caster& caster);

    /// In light space, z points toward the sun.
    glm::mat3 light_from_world_;
    glm::vec3 sun_direction_;
    std::vector<Caster> casters_;
    int grid_side_;
    glm::vec2 grid_origin_{0};
    glm::vec2 cell_size_{1};
    /// Each cell has a linked list of the casters that overlap it, nearest to the sun first. Index -1 ends a list.
    struct ListNode {
        const Caster* caster;
        float max_height;
        int next;
    };
    std::vector<int> list_heads_;
    std::vector<ListNode> list_nodes_;
};

}  // namespace lume::synthetic
