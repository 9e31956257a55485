#pragma once

#include <glm/vec3.hpp>

#include "engine/math/geo_coordinate.h"

namespace lume::math {

/// A direction in local equatorial coordinates, in radians. The sun's declination is nearly constant over a day. Its
/// hour angle is 0 at solar noon and increases by 15 degrees per hour.
struct EquatorialDirection {
    float hour_angle = 0;
    float declination = 0;
};

/// A direction in horizontal coordinates. Azimuth is clockwise from north, and elevation is above the horizon.
struct HorizontalDirection {
    float azimuth_degrees = 0;
    float elevation_degrees = 0;
};

/// Returns the sun's direction at the UTC time `unix_seconds` and at `longitude_degrees` (east positive), to about 0.02
/// degrees. It uses the Astronomical Almanac's low-precision formulae. The hour angle is in [-pi, pi].
[[nodiscard]] EquatorialDirection compute_solar_position(double unix_seconds, double longitude_degrees);

/// Returns `direction` as a unit vector (east, north, up) for an observer at `latitude_degrees`.
[[nodiscard]] glm::vec3 to_enu_vector(EquatorialDirection direction, float latitude_degrees);
/// Convert between the two coordinate systems for an observer at `latitude_degrees`.
[[nodiscard]] HorizontalDirection to_horizontal(EquatorialDirection direction, float latitude_degrees);
[[nodiscard]] EquatorialDirection to_equatorial(HorizontalDirection direction, float latitude_degrees);

}  // namespace lume::math
