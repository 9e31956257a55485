#include "analysis/synthetic/render/soft_shadows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>

namespace lume::synthetic {
namespace {

/// Twice the real value, as in light haze, so that penumbrae are visible in small images.
constexpr float kSunRadiusRadians = 0.009F;
/// In metres.
constexpr float kMaxFilterRadius = 0.2F;
constexpr int kDiscSampleCount = 64;
constexpr int kAngleCount = 64;
constexpr int kOffsetCount = 64;
constexpr float kTwoPi = glm::two_pi<float>();

glm::vec2 get_circle_point(float turns) {
    return {std::cos(kTwoPi * turns), std::sin(kTwoPi * turns)};
}

/// The disc samples on the inner side of an edge, indexed by the angle of its inward normal and by the signed distance
/// of the disc's centre from it, from -1 to 1 radii. The samples lie on a golden-angle spiral.
const auto kHalfPlaneMasks = [] {  // NOLINT(bugprone-throwing-static-initialization): arithmetic only
    std::array<std::array<std::uint64_t, kOffsetCount + 1>, kAngleCount> table{};
    for (int sample = 0; sample < kDiscSampleCount; ++sample) {
        const auto n = static_cast<float>(sample);
        const glm::vec2 disc_point = std::sqrt((n + 0.5F) / kDiscSampleCount) * get_circle_point(0.381966F * n);
        for (int angle_index = 0; angle_index < kAngleCount; ++angle_index) {
            const float projection =
                glm::dot(disc_point, get_circle_point(static_cast<float>(angle_index) / kAngleCount));
            for (int i = 0; i <= kOffsetCount; ++i) {
                if (projection + 2 * static_cast<float>(i) / kOffsetCount - 1 > 0)
                    table[angle_index][i] |= 1ULL << sample;
            }
        }
    }
    return table;
}();

/// Returns the anticlockwise convex hull in x and y, by the monotone chain algorithm (Andrew 1979).
std::vector<glm::vec3> compute_convex_hull(std::vector<glm::vec3> points) {
    std::ranges::sort(points, {}, [](glm::vec3 p) { return std::pair(p.x, p.y); });
    std::vector<glm::vec3> hull;
    hull.reserve(points.size() + 1);
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const glm::vec3 point : points) {
            while (hull.size() >= start + 2 && glm::cross(hull.back() - hull.end()[-2], point - hull.back()).z <= 0) {
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

glm::mat3 make_orthonormal_basis(glm::vec3 direction) {
    const glm::vec3 tangent = glm::normalize(glm::vec3(-direction.y, direction.x, 0) + glm::vec3(1e-9F, 0, 0));
    return {tangent, glm::cross(direction, tangent), direction};
}

}  // namespace

SoftShadows::SoftShadows(std::span<const Solid> static_solids, std::span<const Solid> dynamic_solids,
                         glm::vec3 sun_direction, int grid_side)
    : light_from_world_(glm::transpose(make_orthonormal_basis(sun_direction))),
      sun_direction_(sun_direction),
      grid_side_(grid_side),
      list_heads_(grid_side * grid_side, -1) {
    glm::vec2 grid_max(0);
    for (const auto solids : {static_solids, dynamic_solids}) {
        for (const Solid& solid : solids) {
            if (!solid.casts_shadow) continue;
            const Caster& caster = casters_.emplace_back(make_caster(solid));
            grid_origin_ = glm::min(grid_origin_, glm::vec2(caster.bounds_min) - caster.max_penumbra_radius);
            grid_max = glm::max(grid_max, glm::vec2(caster.bounds_max) + caster.max_penumbra_radius);
        }
    }
    cell_size_ = (grid_max - grid_origin_ + 0.01F) / static_cast<float>(grid_side);
    std::ranges::stable_sort(casters_, {}, [](const Caster& caster) { return caster.bounds_max.z; });
    for (const Caster& caster : casters_) insert_into_grid(caster);
}

SoftShadows::Caster SoftShadows::make_caster(const Solid& solid) const {
    Caster caster{.solid = &solid, .bounds_min = glm::vec3(FLT_MAX), .bounds_max = glm::vec3(-FLT_MAX)};
    std::vector<glm::vec3> points = solid.vertices;
    if (solid.planes.empty()) {
        // An ellipsoid's silhouette is the planar ellipse along which the sun's rays are tangent to it.
        const glm::mat3 basis = make_orthonormal_basis(glm::normalize(sun_direction_ / solid.radii()));
        const float side_count = solid.radii().x > 1 ? 32 : 8;
        for (int i = 0; i < static_cast<int>(side_count); ++i) {
            points.push_back(solid.centre() +
                             solid.radii() *
                                 (basis * glm::vec3(get_circle_point(static_cast<float>(i) / side_count), 0)));
        }
        const glm::vec3 back_normal = -glm::normalize(basis[2] / solid.radii());
        caster.back_planes.emplace_back(back_normal, -glm::dot(back_normal, solid.centre()));
    }
    for (const glm::vec4& plane : solid.planes) {
        if (glm::dot(glm::vec3(plane), sun_direction_) < 0) caster.back_planes.push_back(plane);
    }
    for (glm::vec3& point : points) {
        point = light_from_world_ * point;
        caster.bounds_min = glm::min(caster.bounds_min, point);
        caster.bounds_max = glm::max(caster.bounds_max, point);
    }
    const std::vector<glm::vec3> silhouette = compute_convex_hull(std::move(points));
    caster.edges.reserve(silhouette.size());
    for (std::size_t i = 0; i < silhouette.size(); ++i) {
        const glm::vec3 a = silhouette[i];
        const glm::vec3 b = silhouette[(i + 1) % silhouette.size()];
        const float length = glm::length(glm::vec2(b - a));
        if (length < 1e-3F) continue;
        const glm::vec2 edge_direction = glm::vec2(b - a) / length;
        const glm::vec2 inward(-edge_direction.y, edge_direction.x);
        const glm::vec2 slope = edge_direction * (b.z - a.z) / length;
        caster.edges.push_back(
            {{inward, -glm::dot(inward, glm::vec2(a))},
             {slope, a.z - glm::dot(slope, glm::vec2(a))},
             std::min(a.z, b.z),
             std::max(a.z, b.z),
             static_cast<int>(std::lround(std::atan2(inward.y, inward.x) / kTwoPi * kAngleCount)) & (kAngleCount - 1)});
    }
    caster.max_penumbra_radius =
        kMaxFilterRadius + kSunRadiusRadians * std::min(solid.bounds_max.z / std::max(sun_direction_.z, 0.01F), 90.0F);
    return caster;
}

void SoftShadows::insert_into_grid(const Caster& caster) {
    const glm::ivec2 first_cell((glm::vec2(caster.bounds_min) - caster.max_penumbra_radius - grid_origin_) /
                                cell_size_);
    const glm::ivec2 last_cell((glm::vec2(caster.bounds_max) + caster.max_penumbra_radius - grid_origin_) / cell_size_);
    const float cull_distance = caster.max_penumbra_radius + glm::length(cell_size_) / 2;
    for (int y = first_cell.y; y <= last_cell.y; ++y) {
        for (int x = first_cell.x; x <= last_cell.x; ++x) {
            const glm::vec3 cell_centre(grid_origin_ + (glm::vec2(x, y) + 0.5F) * cell_size_, 1);
            if (std::ranges::any_of(caster.edges, [&](const SilhouetteEdge& edge) {
                    return glm::dot(edge.distance_function, cell_centre) < -cull_distance;
                })) {
                continue;
            }
            list_nodes_.push_back({&caster, caster.bounds_max.z, list_heads_[y * grid_side_ + x]});
            list_heads_[y * grid_side_ + x] = static_cast<int>(list_nodes_.size()) - 1;
        }
    }
}

float SoftShadows::compute_visibility(glm::vec3 point, float filter_radius, const Solid* receiver) const {
    const glm::vec3 light_point = light_from_world_ * point;
    const glm::vec3 planar_point(light_point.x, light_point.y, 1);
    const glm::vec2 cell = (glm::vec2(light_point) - grid_origin_) / cell_size_;
    if (std::min(cell.x, cell.y) < 0 || std::max(cell.x, cell.y) >= static_cast<float>(grid_side_)) return 1;
    filter_radius = std::min(filter_radius, kMaxFilterRadius);
    std::uint64_t occluded_mask = 0;
    for (int node = list_heads_[static_cast<int>(cell.y) * grid_side_ + static_cast<int>(cell.x)];
         node >= 0 && list_nodes_[node].max_height > light_point.z; node = list_nodes_[node].next) {
        const Caster& caster = *list_nodes_[node].caster;
        const auto is_outside = [&](const glm::vec4& face) { return glm::dot(glm::vec3(face), point) + face.w > 0; };
        if (caster.solid == receiver || std::ranges::none_of(caster.back_planes, is_outside)) continue;
        const float max_radius = (caster.bounds_max.z - light_point.z) * kSunRadiusRadians + filter_radius;
        std::uint64_t caster_mask = ~occluded_mask;
        for (auto edge = caster.edges.begin(); edge != caster.edges.end() && caster_mask != 0; ++edge) {
            const float edge_distance = glm::dot(edge->distance_function, planar_point);
            if (edge_distance >= max_radius) continue;
            const float height =
                std::clamp(glm::dot(edge->height_function, planar_point), edge->min_height, edge->max_height);
            const float occluder_distance = std::max(height - light_point.z, 1e-4F);
            // The radius is limited near the occluder; otherwise adjacent blocks of a wall would shadow each other.
            const float radius =
                std::min(occluder_distance * kSunRadiusRadians + filter_radius, 0.12F * occluder_distance);
            const float offset = std::clamp(edge_distance / radius, -1.0F, 1.0F);
            caster_mask &=
                kHalfPlaneMasks[edge->angle_index]
                               [static_cast<int>(offset * (kOffsetCount / 2.0F) + (kOffsetCount + 1) / 2.0F)];
        }
        occluded_mask |= caster_mask;
        if (occluded_mask == ~0ULL) return 0;
    }
    return occluded_mask == 0 ? 1 : 1 - static_cast<float>(std::popcount(occluded_mask)) / kDiscSampleCount;
}

}  // namespace lume::synthetic
