#include "engine/math/solar_position.h"

#include <gtest/gtest.h>

namespace lume::math {
namespace {

TEST(SolarPosition, IsDueSouthAtGreenwichAtSolsticeNoon) {
    constexpr double kSolarNoonUnixSeconds = 1750507310;  // 2025-06-21 12:01:50 UTC
    constexpr float kLatitudeDegrees = 51.48F;
    constexpr float kObliquityDegrees = 23.44F;
    const HorizontalDirection sun = to_horizontal(compute_solar_position(kSolarNoonUnixSeconds, 0), kLatitudeDegrees);
    EXPECT_NEAR(sun.azimuth_degrees, 180, 0.2);
    EXPECT_NEAR(sun.elevation_degrees, 90 - kLatitudeDegrees + kObliquityDegrees, 0.05);
}

TEST(SolarPosition, HorizontalDirectionRoundTripsThroughEquatorial) {
    constexpr float kLatitudeDegrees = -33;
    const HorizontalDirection direction = to_horizontal(to_equatorial({110, 25}, kLatitudeDegrees), kLatitudeDegrees);
    EXPECT_NEAR(direction.azimuth_degrees, 110, 1e-3);
    EXPECT_NEAR(direction.elevation_degrees, 25, 1e-3);
}

}  // namespace
}  // namespace lume::math
