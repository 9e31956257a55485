#include "engine/math/solar_position.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "shaders/shared/timelapse_model.h"

namespace lume::math {

EquatorialDirection compute_solar_position(double unix_seconds, double longitude_degrees) {
    constexpr double kJ2000UnixSeconds = 946728000;
    constexpr double kSecondsPerDay = 86400;
    const double days_since_j2000 = (unix_seconds - kJ2000UnixSeconds) / kSecondsPerDay;
    const double mean_anomaly = glm::radians(357.528 + 0.9856003 * days_since_j2000);
    const double ecliptic_longitude = glm::radians(280.460 + 0.9856474 * days_since_j2000 +
                                                   1.915 * std::sin(mean_anomaly) + 0.020 * std::sin(2 * mean_anomaly));
    const double obliquity = glm::radians(23.439 - 4e-7 * days_since_j2000);
    const double right_ascension =
        std::atan2(std::cos(obliquity) * std::sin(ecliptic_longitude), std::cos(ecliptic_longitude));
    const double sidereal_time = glm::radians(280.46061837 + 360.98564736629 * days_since_j2000 + longitude_degrees);
    return {static_cast<float>(std::remainder(sidereal_time - right_ascension, 2 * std::numbers::pi)),
            static_cast<float>(std::asin(std::sin(obliquity) * std::sin(ecliptic_longitude)))};
}

glm::vec3 to_enu_vector(EquatorialDirection direction, float latitude_degrees) {
    return shared::enu_from_equatorial(direction.hour_angle, direction.declination, glm::radians(latitude_degrees));
}

HorizontalDirection to_horizontal(EquatorialDirection direction, float latitude_degrees) {
    const glm::vec3 enu = to_enu_vector(direction, latitude_degrees);
    return {std::fmod(glm::degrees(std::atan2(enu.x, enu.y)) + 360, 360.0F),
            glm::degrees(std::asin(std::clamp(enu.z, -1.0F, 1.0F)))};
}

EquatorialDirection to_equatorial(HorizontalDirection direction, float latitude_degrees) {
    const float azimuth = glm::radians(direction.azimuth_degrees);
    const float elevation = glm::radians(direction.elevation_degrees);
    const float latitude = glm::radians(latitude_degrees);
    const float north = std::cos(elevation) * std::cos(azimuth);
    const float up = std::sin(elevation);
    return {std::atan2(-std::cos(elevation) * std::sin(azimuth), up * std::cos(latitude) - north * std::sin(latitude)),
            std::asin(std::clamp(up * std::sin(latitude) + north * std::cos(latitude), -1.0F, 1.0F))};
}

}  // namespace lume::math
