#pragma once

#include <glm/vec3.hpp>

// The generator's own astronomy. It uses a different algorithm from the analysis (the equation of time, where the
// analysis uses sidereal time and right ascension), so that an error in either cannot cancel in a test.
namespace lume::synthetic {

struct SolarEphemeris {
    double declination_degrees = 0;
    /// Apparent solar time minus mean solar time.
    double equation_of_time_minutes = 0;
};

/// Evaluates the formulae of NOAA's solar calculator (Meeus, "Astronomical Algorithms", chapters 25 and 28), which are
/// accurate to about 0.01 degrees. It neglects the difference between UTC and dynamical time.
[[nodiscard]] SolarEphemeris compute_solar_ephemeris(double unix_seconds);

/// Returns the unit vector (east, north, up) toward the sun, without refraction. North and east are positive.
[[nodiscard]] glm::vec3 compute_ephemeris_sun_direction(double unix_seconds, double latitude_degrees,
                                                        double longitude_degrees);

/// Returns the UTC offset of the nautical time zone that contains `longitude_degrees`. Zones are 15 degrees wide and
/// centred on multiples of 15 degrees. A boundary belongs to the zone east of it.
[[nodiscard]] int compute_nautical_zone_hours(double longitude_degrees);

}  // namespace lume::synthetic
