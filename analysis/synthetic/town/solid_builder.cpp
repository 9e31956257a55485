#include "analysis/synthetic/town/solid_builder.h"

#include <cmath>
#include <glm/trigonometric.hpp>
#include <utility>

namespace lume::synthetic {

SolidBuilder SolidBuilder::make_child(glm::vec3 origin, float rotation_degrees) const {
    SolidBuilder child = *this;
    child.origin_ = to_world(origin);
    child.rotation_radians_ += glm::radians(rotation_degrees);
    return child;
}

Solid& SolidBuilder::add_box(glm::vec3 base, glm::vec3 size, const Material& material) const {
    return add_frustum(base, size, size, material);
}

Solid& SolidBuilder::add_frustum(glm::vec3 base, glm::vec3 size, glm::vec2 top_size, const Material& material) const {
    std::vector<glm::vec3> first_outline;
    std::vector<glm::vec3> second_outline;
    for (const glm::vec2 vertex : {glm::vec2(-0.5, -0.5), {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}) {
        first_outline.push_back(base + glm::vec3(vertex * glm::vec2(size), 0));
        second_outline.push_back(base + glm::vec3(vertex * top_size, size.z));
    }
    return add_loft(std::move(first_outline), std::move(second_outline), material);
}

Solid& SolidBuilder::add_cylinder(glm::vec3 base, float radius, float top_radius, float height,
                                  const Material& material) const {
    const int side_count = radius > 2 ? 40 : radius > 0.7F ? 20 : 10;
    std::vector<glm::vec3> first_outline;
    std::vector<glm::vec3> second_outline;
    for (int i = 0; i < side_count; ++i) {
        const float angle = glm::radians(360.0F * static_cast<float>(i) / static_cast<float>(side_count));
        const glm::vec2 outward(std::cos(angle), std::sin(angle));
        first_outline.push_back(base + glm::vec3(outward * radius, 0));
        second_outline.push_back(base + glm::vec3(outward * top_radius, height));
    }
    Solid& solid = add_loft(std::move(first_outline), std::move(second_outline), material);
    solid.has_smooth_sides = true;
    return solid;
}

Solid& SolidBuilder::add_spheroid(glm::vec3 centre, float radius, float half_height, const Material& material) const {
    return solids_->emplace_back(make_ellipsoid(to_world(centre), {radius, radius, half_height}, material));
}

Solid& SolidBuilder::add_extrusion(std::span<const glm::vec2> outline, float depth, const Material& material) const {
    std::vector<glm::vec3> front;
    std::vector<glm::vec3> back;
    for (const glm::vec2 vertex : outline) {
        front.emplace_back(vertex.x, 0, vertex.y);
        back.emplace_back(vertex.x, depth, vertex.y);
    }
    return add_loft(std::move(front), std::move(back), material);
}

glm::vec3 SolidBuilder::to_world(glm::vec3 local) const {
    const float cosine = std::cos(rotation_radians_);
    const float sine = std::sin(rotation_radians_);
    return origin_ + glm::vec3(cosine * local.x - sine * local.y, sine * local.x + cosine * local.y, local.z);
}

Solid& SolidBuilder::add_loft(std::vector<glm::vec3> first_outline, std::vector<glm::vec3> second_outline,
                              const Material& material) const {
    for (glm::vec3& vertex : first_outline) vertex = to_world(vertex);
    for (glm::vec3& vertex : second_outline) vertex = to_world(vertex);
    return solids_->emplace_back(make_loft(first_outline, second_outline, material));
}

}  // namespace lume::synthetic
