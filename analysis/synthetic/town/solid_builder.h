#pragma once

#include <glm/vec2.hpp>

#include "analysis/synthetic/town/solid.h"

namespace lume::synthetic {

/// Appends solids to a list, in a local frame in metres: seen from the front, x is right, y is away and z is up.
/// Each add_ function returns its solid. The reference is valid until the next solid is added.
class SolidBuilder {
public:
    explicit SolidBuilder(std::vector<Solid>& solids) : solids_(&solids) {}

    /// Returns a builder for the same list, translated to `origin` and rotated anticlockwise about z.
    [[nodiscard]] SolidBuilder make_child(glm::vec3 origin, float rotation_degrees = 0) const;

    /// `base` is the centre of the bottom face.
    Solid& add_box(glm::vec3 base, glm::vec3 size, const Material& material) const;
    /// Adds a box whose top face has `top_size`, such as a roof or a spire.
    Solid& add_frustum(glm::vec3 base, glm::vec3 size, glm::vec2 top_size, const Material& material) const;
    /// Adds a cylinder, or a cone if `top_radius` differs from `radius`.
    Solid& add_cylinder(glm::vec3 base, float radius, float top_radius, float height, const Material& material) const;
    Solid& add_spheroid(glm::vec3 centre, float radius, float half_height, const Material& material) const;
    /// Extrudes a convex `outline` in x and z from y = 0 to y = `depth`.
    Solid& add_extrusion(std::span<const glm::vec2> outline, float depth, const Material& material) const;

private:
    [[nodiscard]] glm::vec3 to_world(glm::vec3 local) const;
    Solid& add_loft(std::vector<glm::vec3> first_outline, std::vector<glm::vec3> second_outline,
                    const Material& material) const;

    std::vector<Solid>* solids_;
    glm::vec3 origin_{0};
    float rotation_radians_ = 0;
};

}  // namespace lume::synthetic
