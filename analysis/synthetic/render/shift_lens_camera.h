#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "analysis/synthetic/town/solid.h"

namespace lume::synthetic {

/// A horizontal pinhole camera that looks north. It frames the scene by lens shift, so vertical lines stay vertical.
struct ShiftLensCamera {
    glm::vec3 position;
    float focal_px;
    /// The image of the horizon due north.
    glm::vec2 principal_point_px;

    [[nodiscard]] Ray generate_ray(glm::vec2 pixel) const {
        return {position,
                glm::normalize(glm::vec3(pixel.x - principal_point_px.x, focal_px, principal_point_px.y - pixel.y))};
    }
    [[nodiscard]] glm::vec2 project_point(glm::vec3 point) const {
        return principal_point_px +
               glm::vec2(point.x - position.x, position.z - point.z) * focal_px / (point.y - position.y);
    }
};

}  // namespace lume::synthetic
