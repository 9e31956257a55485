#include "analysis/synthetic/ephemeris.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "engine/math/solar_position.h"

namespace lume {
namespace {

using namespace std::chrono_literals;

double to_unix_seconds(std::chrono::year_month_day date, std::chrono::seconds utc_time = 0s) {
    return std::chrono::duration<double>(std::chrono::sys_days(date).time_since_epoch() + utc_time).count();
}

// Meeus, "Astronomical Algorithms", examples 25.a and 28.b.
TEST(Ephemeris, MatchesPublishedDeclinationAndEquationOfTime) {
    const synthetic::SolarEphemeris ephemeris = synthetic::compute_solar_ephemeris(to_unix_seconds(1992y / 10 / 13));
    EXPECT_NEAR(ephemeris.declination_degrees, -7.78507, 1e-4);
    EXPECT_NEAR(60 * ephemeris.equation_of_time_minutes, 13 * 60 + 42.7, 0.1);
}

// The worked example of Reda & Andreas, "Solar Position Algorithm for Solar Radiation Applications", before refraction.
TEST(Ephemeris, MatchesPublishedAzimuthAndElevation) {
    const glm::vec3 direction = synthetic::compute_ephemeris_sun_direction(
        to_unix_seconds(2003y / 10 / 17, 19h + 30min + 30s), 39.742476, -105.1786);
    EXPECT_NEAR(360 + glm::degrees(std::atan2(direction.x, direction.y)), 194.340241, 0.01);
    EXPECT_NEAR(glm::degrees(std::asin(direction.z)), 39.872046, 0.01);
}

TEST(Ephemeris, AgreesWithAnalysisSolarPositionFrom1990To2050) {
    constexpr double kToleranceDegrees = 0.02;
    // About 3.5 days, so that the samples cover all times of day and all seasons.
    constexpr double kIntervalSeconds = 300'007;
    const double begin_seconds = to_unix_seconds(1990y / 1 / 1);
    const auto sample_count = static_cast<int>((to_unix_seconds(2050y / 1 / 1) - begin_seconds) / kIntervalSeconds);
    float max_angle_degrees = 0;
    for (int i = 0; i < sample_count; ++i) {
        const double unix_seconds = begin_seconds + i * kIntervalSeconds;
        const double latitude = i * 37 % 181 - 90;
        const double longitude = i * 53 % 361 - 180;
        const glm::vec3 generator = synthetic::compute_ephemeris_sun_direction(unix_seconds, latitude, longitude);
        const glm::vec3 analysis =
            math::to_enu_vector(math::compute_solar_position(unix_seconds, longitude), static_cast<float>(latitude));
        // At small angles the chord equals the angle in radians.
        max_angle_degrees = std::max(max_angle_degrees, glm::degrees(glm::distance(generator, analysis)));
    }
    RecordProperty("max_angle_microdegrees", static_cast<int>(1e6 * max_angle_degrees));
    EXPECT_LT(max_angle_degrees, kToleranceDegrees);
}

TEST(Ephemeris, NauticalZonesChangeHalfwayBetweenStandardMeridians) {
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(7.4), 0);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(7.6), 1);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(-7.4), 0);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(-7.6), -1);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(-74), -5);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(139.7), 9);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(180), 12);
    EXPECT_EQ(synthetic::compute_nautical_zone_hours(-180), -12);
}

}  // namespace
}  // namespace lume
