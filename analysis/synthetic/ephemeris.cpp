#include "analysis/synthetic/ephemeris.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace lume::synthetic {
namespace {

constexpr double kSecondsPerDay = 86400;
constexpr double kUnixEpochJulianDay = 2440587.5;
constexpr double kJ2000JulianDay = 2451545;
constexpr double kDaysPerJulianCentury = 36525;
/// The Earth's rotation relative to the mean sun.
constexpr double kMinutesPerDegree = 4;
constexpr double kDegreesPerHour = 15;

}  // namespace

SolarEphemeris compute_solar_ephemeris(double unix_seconds) {
    // t is in Julian centuries since J2000.0. Angles are in radians unless their name says otherwise.
    const double t = (kUnixEpochJulianDay - kJ2000JulianDay + unix_seconds / kSecondsPerDay) / kDaysPerJulianCentury;
    const double mean_longitude = glm::radians(280.46646 + t * (36000.76983 + t * 0.0003032));
    const double mean_anomaly = glm::radians(357.52911 + t * (35999.05029 - t * 0.0001537));
    const double eccentricity = 0.016708634 - t * (0.000042037 + t * 0.0000001267);
    const double equation_of_centre_degrees = (1.914602 - t * (0.004817 + t * 0.000014)) * std::sin(mean_anomaly) +
                                              (0.019993 - t * 0.000101) * std::sin(2 * mean_anomaly) +
                                              0.000289 * std::sin(3 * mean_anomaly);

    // The longitude of the Moon's ascending node gives the main term of nutation. -0.00569 degrees is aberration.
    const double lunar_node = glm::radians(125.04 - 1934.136 * t);
    const double apparent_longitude =
        mean_longitude + glm::radians(equation_of_centre_degrees - 0.00569 - 0.00478 * std::sin(lunar_node));
    const double mean_obliquity_arcseconds = 84381.448 - t * (46.815 + t * (0.00059 - t * 0.001813));
    const double obliquity = glm::radians(mean_obliquity_arcseconds / 3600 + 0.00256 * std::cos(lunar_node));

    const double y = std::pow(std::tan(obliquity / 2), 2);
    const double equation_of_time = y * std::sin(2 * mean_longitude) - 2 * eccentricity * std::sin(mean_anomaly) +
                                    4 * eccentricity * y * std::sin(mean_anomaly) * std::cos(2 * mean_longitude) -
                                    y * y / 2 * std::sin(4 * mean_longitude) -
                                    1.25 * eccentricity * eccentricity * std::sin(2 * mean_anomaly);
    return {.declination_degrees = glm::degrees(std::asin(std::sin(obliquity) * std::sin(apparent_longitude))),
            .equation_of_time_minutes = kMinutesPerDegree * glm::degrees(equation_of_time)};
}

glm::vec3 compute_ephemeris_sun_direction(double unix_seconds, double latitude_degrees, double longitude_degrees) {
    // Returns the local vertical in Earth-fixed coordinates.
    const auto compute_zenith = [](double latitude, double longitude) {
        return glm::dvec3(std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                          std::sin(latitude));
    };
    // The sun is at the zenith of the subsolar point, where apparent solar time is 12:00.
    const SolarEphemeris ephemeris = compute_solar_ephemeris(unix_seconds);
    const double greenwich_solar_hours =
        std::fmod(unix_seconds, kSecondsPerDay) / 3600 + ephemeris.equation_of_time_minutes / 60;
    const glm::dvec3 sun = compute_zenith(glm::radians(ephemeris.declination_degrees),
                                          glm::radians(kDegreesPerHour * (12 - greenwich_solar_hours)));

    const double longitude = glm::radians(longitude_degrees);
    const glm::dvec3 up = compute_zenith(glm::radians(latitude_degrees), longitude);
    const glm::dvec3 east(-std::sin(longitude), std::cos(longitude), 0);
    const glm::dvec3 north = glm::cross(up, east);
    return {glm::dot(sun, east), glm::dot(sun, north), glm::dot(sun, up)};
}

int compute_nautical_zone_hours(double longitude_degrees) {
    // Counts zone boundaries eastward from the western limit of zone -12.
    constexpr int kWesternmostZone = -12;
    constexpr double kWesternLimitDegrees = (kWesternmostZone - 0.5) * kDegreesPerHour;
    return kWesternmostZone + static_cast<int>((longitude_degrees - kWesternLimitDegrees) / kDegreesPerHour);
}

}  // namespace lume::synthetic
