#pragma once

#include "analysis/timelapse/sun_path/day_cuts.h"
#include "analysis/timelapse/sun_path/daylight_interval.h"

namespace lume::timelapse {

struct NominalPathOptions {
    DaylightIntervalOptions intervals;
    DayCutOptions cuts;
    /// The nominal latitude, and the one up to which it is raised for a day that is too long or too short for it.
    float latitude_degrees = 40;
    float max_latitude_degrees = 64;
    /// Hour angle from sunrise until direct sun is detected, and likewise before sunset.
    float direct_sun_delay_degrees = 8;
    /// Longest accepted hour angle from dawn to sunrise. A longer delay of the direct sun is cloud or an obstruction.
    float max_twilight_degrees = 10;
    /// A daylight interval shorter than this fraction of the longest is ignored in placing the horizon.
    double min_day_fraction = 0.25;
    /// Footage longer than this bounds the daylight on both sides, so the centre of its daylight is noon.
    double min_full_day_span_days = 0.8;
    /// If the centre of daylight is further than this from noon on the clock, the clock is in another time zone.
    float max_noon_offset_radians = 1.7F;
};

}  // namespace lume::timelapse
