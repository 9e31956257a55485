#include "analysis/synthetic/town/solid.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

namespace lume::synthetic {

Solid make_loft(std::span<const glm::vec3> first_outline, std::span<const glm::vec3> second_outline,
                const Material& material) {
    Solid solid{.vertices = {first_outline.begin(), first_outline.end()},
                .bounds_min = first_outline[0],
                .bounds_max = first_outline[0],
                .material = material};
    solid.vertices.insert(solid.vertices.end(), second_outline.begin(), second_outline.end());
    glm::vec3 centroid(0);
    for (const glm::vec3 vertex : solid.vertices) {
        centroid += vertex / static_cast<float>(solid.vertices.size());
        solid.bounds_min = glm::min(solid.bounds_min, vertex);
        solid.bounds_max = glm::max(solid.bounds_max, vertex);
    }
    const auto add_face = [&](std::span<const glm::vec3> face) {
        glm::vec3 area_vector(0);
        for (std::size_t i = 2; i < face.size(); ++i)
            area_vector += glm::cross(face[i - 1] - face[0], face[i] - face[0]);
        if (glm::length(area_vector) < 1e-5F) return;
        const glm::vec3 normal =
            glm::normalize(glm::dot(area_vector, face[0] - centroid) > 0 ? area_vector : -area_vector);
        solid.planes.emplace_back(normal, -glm::dot(normal, face[0]));
    };
    add_face(first_outline);
    add_face(second_outline);
    for (std::size_t i = 0; i < first_outline.size(); ++i) {
        const std::size_t next = (i + 1) % first_outline.size();
        add_face(std::array{first_outline[i], first_outline[next], second_outline[next], second_outline[i]});
    }
    return solid;
}

Solid make_ellipsoid(glm::vec3 centre, glm::vec3 radii, const Material& material) {
    return {.bounds_min = centre - radii, .bounds_max = centre + radii, .material = material};
}

std::optional<float> intersect_solid(const Solid& solid, const Ray& ray) {
    float t_enter = -FLT_MAX;
    if (solid.planes.empty()) {
        // In these coordinates the ellipsoid is the unit sphere.
        const glm::vec3 origin = (ray.origin - solid.centre()) / solid.radii();
        const glm::vec3 direction = ray.direction / solid.radii();
        const float t_closest = -glm::dot(origin, direction) / glm::dot(direction, direction);
        const glm::vec3 closest_point = origin + t_closest * direction;
        if (glm::dot(closest_point, closest_point) >= 1) return {};
        t_enter = t_closest - std::sqrt((1 - glm::dot(closest_point, closest_point)) / glm::dot(direction, direction));
    }
    float t_exit = FLT_MAX;
    for (const glm::vec4& plane : solid.planes) {
        const float plane_distance = glm::dot(glm::vec3(plane), ray.origin) + plane.w;
        const float plane_rate = glm::dot(glm::vec3(plane), ray.direction);
        if (plane_rate >= 0 && plane_distance > 0) return {};
        if (plane_rate < 0) t_enter = std::max(t_enter, -plane_distance / plane_rate);
        if (plane_rate > 0) t_exit = std::min(t_exit, -plane_distance / plane_rate);
    }
    return t_enter > 0 && t_enter <= t_exit ? std::optional(t_enter) : std::nullopt;
}

glm::vec3 compute_normal(const Solid& solid, glm::vec3 point) {
    const glm::vec3 outward = point - solid.centre();
    if (solid.planes.empty()) return glm::normalize(outward / (solid.radii() * solid.radii()));
    const glm::vec3 face =
        std::ranges::max(solid.planes, {}, [&](glm::vec4 plane) { return glm::dot(plane, glm::vec4(point, 1)); });
    if (!solid.has_smooth_sides || std::abs(face.z) > 0.999F) return face;
    return {glm::normalize(glm::vec2(outward) + 1e-6F) * glm::length(glm::vec2(face)), face.z};
}

}  // namespace lume::synthetic
