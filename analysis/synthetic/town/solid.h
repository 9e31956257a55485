#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "analysis/synthetic/town/material.h"

namespace lume::synthetic {

/// World coordinates are metres east (x), north (y) and up (z).
struct Ray {
    glm::vec3 origin;
    glm::vec3 direction;
};

/// A convex body: the intersection of the half-spaces in `planes` or, if there are none, the ellipsoid inscribed in its
/// bounding box.
struct Solid {
    /// Outward unit normal and offset: a point is outside when dot(plane, (point, 1)) > 0.
    std::vector<glm::vec4> planes;
    std::vector<glm::vec3> vertices;
    glm::vec3 bounds_min{0};
    glm::vec3 bounds_max{0};
    Material material;
    /// Whether the side faces have the shading normals of a surface of revolution about the vertical axis.
    bool has_smooth_sides = false;
    bool casts_shadow = true;

    [[nodiscard]] glm::vec3 centre() const { return (bounds_min + bounds_max) / 2.0F; }
    [[nodiscard]] glm::vec3 radii() const { return (bounds_max - bounds_min) / 2.0F; }
};

/// Returns the solid between two convex outlines whose corresponding edges are parallel. Either outline may degenerate
/// to a line or a point.
[[nodiscard]] Solid make_loft(std::span<const glm::vec3> first_outline, std::span<const glm::vec3> second_outline,
                              const Material& material);
[[nodiscard]] Solid make_ellipsoid(glm::vec3 centre, glm::vec3 radii, const Material& material);

/// Returns the positive ray parameter at which `ray` enters `solid`, if it does.
[[nodiscard]] std::optional<float> intersect_solid(const Solid& solid, const Ray& ray);

/// Returns the unit shading normal at `point`, which lies on the surface of `solid`.
[[nodiscard]] glm::vec3 compute_normal(const Solid& solid, glm::vec3 point);

}  // namespace lume::synthetic
