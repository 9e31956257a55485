#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/timelapse/sun_path/daylight_observation.h"

namespace lume::timelapse {

struct DaylightIntervalOptions {
    DaylightObservationOptions observation;
    /// A bin is daylight if its daylight weight exceeds this.
    float min_daylight_weight = 0.5F;
    /// A dark interval shorter than this fraction of the longest daylight interval is a storm or a fault, not a night.
    double min_night_fraction = 0.25;
    /// If no sky is visible, a dark interval is a night only if its DaylightObservation::daylight falls below this.
    float max_night_daylight = 0.55F;
    /// Direct sun must last this many consecutive bins, which excludes lamps that switch on or off.
    int min_sunlit_bin_count = 4;
    /// Auto exposure can hide a dawn. Direct sun that appears with a DaylightObservation::sun_redness this much above
    /// the day's `redness_quantile` is then a sunrise, whereas a cloud's edge does not redden it. Likewise at dusk.
    float min_horizon_redness = 0.5F;
    double redness_quantile = 0.15;
};

/// One end of a day, in frame indices.
struct DaylightLimit {
    /// The first or last frame with daylight.
    int daylight_frame = 0;
    /// The first or last frame with direct sun; none on an overcast day.
    std::optional<int> sunlit_frame;
    /// Whether night lies beyond `daylight_frame`.
    bool adjoins_night = false;
    /// Whether the sun at `sunlit_frame` is as red as one at the horizon.
    bool has_horizon_sun = false;

    /// Whether this is a dawn or a dusk, rather than where the footage begins or ends.
    [[nodiscard]] bool is_twilight() const { return adjoins_night || has_horizon_sun; }
};

struct DaylightInterval {
    DaylightLimit start;
    DaylightLimit end;
};

/// Returns one interval per day, and at least one. `times` has one entry per frame, in any unit.
[[nodiscard]] std::vector<DaylightInterval> find_daylight_intervals(const BinnedSequence& sequence,
                                                                    const IlluminationCurves& curves,
                                                                    std::span<const double> times,
                                                                    const DaylightIntervalOptions& options);

}  // namespace lume::timelapse
