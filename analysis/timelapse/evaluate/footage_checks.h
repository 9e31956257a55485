#pragma once

#include <optional>
#include <vector>

#include "analysis/timelapse/evaluate/diagnostic.h"
#include "analysis/timelapse/sun_path/sun_path.h"

namespace lume::timelapse {

struct FootageCheckOptions {
    /// A bin is daylight above this daylight weight, and also sunny above this sun-to-sky ratio.
    float min_daylight_weight = 0.5F;
    float min_sunny_ratio = 0.8F;
    /// Any other daylight bin is cloudy only above this elevation of the sun, since a low sun is weak under a cloudless
    /// sky too. The second limit applies to a nominal path, whose elevations are uncertain.
    float min_cloudy_elevation_degrees = 15;
    float min_nominal_cloudy_elevation_degrees = 20;
    /// Below these percentages of sunny frames among the sunny and cloudy frames, the sun is absent or intermittent.
    int overcast_sunny_percent = 10;
    int intermittent_sunny_percent = 75;
    /// Minimum daylight frames, as a percentage of all frames and as a count.
    int min_daylight_percent = 70;
    int min_daylight_frame_count = 24;
    /// Above this ShadePrior::weight, the split is reported as inferred.
    float max_shade_prior_weight = 0.5F;
    /// Longest acceptable bin of several frames.
    float max_bin_hours = 1.1F;
    /// Limit on registration failures beyond the number of dark frames, as a percentage of the daylight frames.
    int max_unregistered_percent = 20;
    /// Camera motion is this quantile over the frames. It is large if it exceeds both limits below.
    double motion_quantile = 0.95;
    float max_motion_width_fraction = 0.015F;
    float max_motion_pixels = 3;
    /// The FitError::overall from which the fit is reported as poor.
    float high_fit_error = 0.2F;
};

/// Returns each way in which the footage violates the method's assumptions. It needs only the illumination fit, so the
/// user sees the result early. `sun_path_options` must be those that `path` was computed with.
[[nodiscard]] std::vector<Diagnostic> check_footage(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                    const SunPath& path, const CaptureSite& site,
                                                    const FootageCheckOptions& options,
                                                    const SunPathOptions& sun_path_options = {});

/// Returns a warning if `error`, the FitError::overall of the finished scene, is high.
[[nodiscard]] std::optional<Diagnostic> check_fit_error(float error, const FootageCheckOptions& options);

}  // namespace lume::timelapse
