#pragma once

#include <numbers>

namespace lume::timelapse {

inline constexpr double kSecondsPerHour = 3600;
inline constexpr double kHoursPerDay = 24;
/// The angular velocity of the sun's hour angle.
inline constexpr double kRadiansPerHour = 2 * std::numbers::pi / kHoursPerDay;

}  // namespace lume::timelapse
