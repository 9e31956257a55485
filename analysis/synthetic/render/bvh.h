#pragma once

#include <cfloat>
#include <span>
#include <vector>

#include "analysis/synthetic/town/solid.h"

namespace lume::synthetic {

struct RayHit {
    /// Null if the ray hits nothing.
    const Solid* solid = nullptr;
    float distance = FLT_MAX;
};

/// A bounding volume hierarchy for closest-hit queries. `solids` must outlive it.
class Bvh {
public:
    explicit Bvh(std::span<const Solid> solids);

    [[nodiscard]] RayHit trace_ray(const Ray& ray, float max_distance = FLT_MAX) const;

private:
    /// A leaf has a `solid`. An interior node has two children, at `first_child` and the next index.
    struct Node {
        glm::vec3 bounds_min{FLT_MAX};
        glm::vec3 bounds_max{-FLT_MAX};
        const Solid* solid = nullptr;
        std::size_t first_child = 0;

        void grow_bounds(const Solid& other);
        [[nodiscard]] float compute_half_area() const;
    };

    void build_node(std::size_t node_index, std::span<const Solid*> solids);

    std::vector<Node> nodes_;
};

}  // namespace lume::synthetic
