#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace lume::synthetic {

/// The illumination at one time. Colours are linear, and scaled to equal the radiance of a white Lambertian surface.
struct Daylight {
    /// The unit vector toward the sun.
    glm::vec3 sun_direction;
    /// Direct light at normal incidence.
    glm::vec3 sunlight;
    /// Skylight on unoccluded horizontal ground.
    glm::vec3 ambient;
    glm::vec3 zenith;
    glm::vec3 horizon;
    glm::vec3 cloud_top;
    glm::vec3 cloud_base;
    /// 0 by day, 1 when the lamps are fully on.
    float lamp_intensity;
    float overcast;
    /// In texels of the cloud texture.
    glm::vec2 cloud_offset;
};

/// `overcast` is 0 for fair weather and 1 for full cloud cover. `hours` is the time of the cloud animation.
[[nodiscard]] Daylight compute_daylight(glm::vec3 sun_direction, float overcast, double hours);

/// Returns the linear radiance of the sky and its clouds along the unit vector `direction`.
[[nodiscard]] glm::vec3 compute_sky_colour(const Daylight& light, glm::vec3 direction);

}  // namespace lume::synthetic
