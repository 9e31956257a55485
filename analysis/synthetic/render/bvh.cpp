#include "analysis/synthetic/render/bvh.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <tuple>

namespace lume::synthetic {

void Bvh::Node::grow_bounds(const Solid& other) {
    bounds_min = glm::min(bounds_min, other.bounds_min);
    bounds_max = glm::max(bounds_max, other.bounds_max);
}

float Bvh::Node::compute_half_area() const {
    const glm::vec3 extent = bounds_max - bounds_min;
    return extent.x * extent.y + extent.y * extent.z + extent.z * extent.x;
}

Bvh::Bvh(std::span<const Solid> solids) : nodes_(1) {
    std::vector<const Solid*> pointers;
    for (const Solid& solid : solids) pointers.push_back(&solid);
    build_node(0, pointers);
}

// Chooses the split that minimises the surface area heuristic (MacDonald and Booth 1990). Sort keys 0 to 2 are the
// centre's coordinates. Key 3 is the horizontal size, which separates the ground and the hills from the town at the
// root.
void Bvh::build_node(std::size_t node_index, std::span<const Solid*> solids) {
    for (const Solid* solid : solids) nodes_[node_index].grow_bounds(*solid);
    if (solids.size() == 1) {
        nodes_[node_index].solid = solids[0];
        return;
    }
    const auto sort_solids = [&](int sort_key) {
        std::ranges::sort(solids, {}, [sort_key](const Solid* solid) {
            return std::pair(sort_key < 3 ? solid->centre()[sort_key] : solid->radii().x + solid->radii().y, solid);
        });
    };
    std::tuple<float, int, std::size_t> best{FLT_MAX, 0, 1};
    std::vector<float> suffix_costs(solids.size());
    for (int sort_key = 0; sort_key < 4; ++sort_key) {
        sort_solids(sort_key);
        Node prefix;
        Node suffix;
        for (std::size_t i = solids.size() - 1; i > 0; --i) {
            suffix.grow_bounds(*solids[i]);
            suffix_costs[i] = suffix.compute_half_area() * static_cast<float>(solids.size() - i);
        }
        for (std::size_t i = 1; i < solids.size(); ++i) {
            prefix.grow_bounds(*solids[i - 1]);
            best = std::min(best, {prefix.compute_half_area() * static_cast<float>(i) + suffix_costs[i], sort_key, i});
        }
    }
    const auto [cost, sort_key, split] = best;
    sort_solids(sort_key);
    const std::size_t first_child = nodes_[node_index].first_child = nodes_.size();
    nodes_.resize(first_child + 2);
    build_node(first_child, solids.first(split));
    build_node(first_child + 1, solids.subspan(split));
}

RayHit Bvh::trace_ray(const Ray& ray, float max_distance) const {
    RayHit hit{nullptr, max_distance};
    const glm::vec3 inverse_direction = 1.0F / (ray.direction + 1e-20F);
    struct StackEntry {
        const Node* node;
        float distance;
    };
    const auto intersect_node = [&](const Node& node) {
        const glm::vec3 t_at_min = (node.bounds_min - ray.origin) * inverse_direction;
        const glm::vec3 t_at_max = (node.bounds_max - ray.origin) * inverse_direction;
        const glm::vec3 t_enter = glm::min(t_at_min, t_at_max);
        const glm::vec3 t_exit = glm::max(t_at_min, t_at_max);
        const float distance = std::max(std::max(t_enter.x, t_enter.y), std::max(t_enter.z, 0.0F));
        return StackEntry{&node, distance <= std::min(std::min(t_exit.x, t_exit.y), t_exit.z) ? distance : FLT_MAX};
    };
    std::array<StackEntry, 64> stack;
    stack[0] = {nodes_.data(), 0};
    for (int stack_size = 1; stack_size > 0;) {
        for (StackEntry current = stack[--stack_size]; current.distance < hit.distance;) {
            if (const Solid* solid = current.node->solid) {
                const auto distance = intersect_solid(*solid, ray);
                if (distance && *distance < hit.distance) hit = {solid, *distance};
                break;
            }
            StackEntry other = intersect_node(nodes_[current.node->first_child + 1]);
            current = intersect_node(nodes_[current.node->first_child]);
            if (other.distance < current.distance) std::swap(current, other);
            if (other.distance < hit.distance) stack.at(stack_size++) = other;
        }
    }
    return hit;
}

}  // namespace lume::synthetic
