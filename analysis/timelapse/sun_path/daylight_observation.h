#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

struct DaylightObservationOptions {
    /// Approximate number of pixels in each bin's median intensity.
    std::size_t sample_count = 127;
    /// Quantile of the bins' median intensities that is the daytime reference.
    double daytime_quantile = 0.9;
    /// Lower bound of that reference, in linear light, so that footage of a night alone is not taken for a day.
    float min_daytime_intensity = 0.25F;
    /// Fractions of the reference at which DaylightObservation::daylight is 0 and 1.
    float night_intensity = 0.03F;
    float day_intensity = 0.4F;
    /// A bin has direct sun if it exceeds this `daylight`, this sun-to-sky ratio and this `sun_redness`. Twilight and
    /// lamps also give a nonzero sun curve, but not usually one that is redder than the sky.
    float min_sunlit_daylight = 0.5F;
    float min_sun_to_sky_ratio = 0.4F;
    float min_sun_redness = 0.1F;
    /// Upper bound of `sun_redness`, since the blue of a setting sun is lost in noise.
    float max_sun_redness = 2.5F;
};

/// What one time bin shows of the sun's elevation, without reference to any clock.
struct DaylightObservation {
    /// 0 at night and 1 by day, linear in the log intensity of the sky, or of the ground if no sky is visible.
    float daylight = 0;
    /// Log of the ground's median intensity. It includes the exposure.
    float log_ground_intensity = 0;
    float sun_to_sky_ratio = 0;
    /// log(red / blue) of the sun less that of the sky; none without direct sun. It grows with the air mass, and is
    /// independent of exposure, white balance, albedo and surface orientation.
    std::optional<float> sun_redness;
};

/// Returns one observation per bin. `curves` need no sun positions, so the result of initialise_curves suffices.
[[nodiscard]] std::vector<DaylightObservation> observe_daylight(const BinnedSequence& sequence,
                                                                const IlluminationCurves& curves,
                                                                const DaylightObservationOptions& options);

}  // namespace lume::timelapse
