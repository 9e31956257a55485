#pragma once

#include "analysis/timelapse/sun_path/sun_path.h"

namespace lume::timelapse {

/// Returns the path of footage whose location or time of day is unknown.
///
/// With timestamps, the hour angle advances 15 degrees per hour. Without them its velocity is constant: one revolution
/// per day if `curves` shows nights between days, and otherwise `daylight_radians` over the daylight of one day. Days
/// that find_joined_days detects each repeat that arc.
///
/// Unless a plausible clock gives noon, the horizon lies at the observed sunrise and sunset. If only one is seen, the
/// day lasts twelve hours, or as long as the daylight requires. The declination, and for extreme days the latitude, are
/// those that give a day its length. `curves` need no sun positions.
[[nodiscard]] SunPath estimate_nominal_sun_path(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                float daylight_radians, const SunPathOptions& options = {});

}  // namespace lume::timelapse
