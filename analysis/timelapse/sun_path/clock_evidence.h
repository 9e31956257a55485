#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/timelapse/sun_path/daylight_observation.h"
#include "analysis/timelapse/sun_path/shading_pattern.h"

namespace lume::timelapse {

/// A clock's error is how far it is ahead of its assumed UTC offset. Candidate `index` is an error of
/// `index * kClockErrorStepHours`, modulo one day.
inline constexpr int kClockErrorCount = 48;
inline constexpr float kClockErrorStepHours = 0.5F;
/// A negative log probability per candidate error, up to a constant.
using ClockErrorCosts = std::array<float, kClockErrorCount>;

/// Returns the error of candidate `index`, from -12 to 12.
[[nodiscard]] float get_clock_error_hours(int index);

/// One time bin of one day.
struct ClockSample {
    /// Since 1970, by the assumed offset.
    double utc_hours = 0;
    /// By the assumed offset.
    math::EquatorialDirection sun;
    DaylightObservation observation;
    ShadingPattern pattern;
};

/// The cost of an observation that is impossible at some elevations of the sun.
struct ElevationBound {
    /// The cost rises smoothly from zero to its maximum between these elevations.
    float possible_degrees = 0;
    float impossible_degrees = 0;
    /// Per hour of footage.
    float max_cost = 0;
};

/// A quantity that varies monotonically with the sun's elevation, and so is symmetric about noon.
struct SymmetryTerm {
    float weight = 0;
    /// A variation below this standard deviation, in the quantity's unit, is no evidence.
    float noise_sigma = 0;
};

struct ClockEvidenceOptions {
    /// Auto exposure makes twilight look like day, and a fixed exposure makes an overcast morning look like twilight.
    ElevationBound day{.possible_degrees = -10, .impossible_degrees = -16, .max_cost = 12};
    ElevationBound night{.possible_degrees = 0, .impossible_degrees = 10, .max_cost = 6};
    /// A floodlit or amplified night can look like day, but its shadows are static. So unless a visible sky goes dark,
    /// `day` applies only where the pattern distance across this many hours exceeds that between adjacent bins, which
    /// is noise and traffic, by `min_shadow_motion`.
    double shadow_motion_hours = 0.6;
    float min_shadow_motion = 0.002F;
    /// Upper bound of the duration that one bin represents.
    double max_bin_hours = 0.5;

    SymmetryTerm daylight{.weight = 4, .noise_sigma = 0.05F};
    SymmetryTerm sun_redness{.weight = 4, .noise_sigma = 0.02F};
    /// These two also depend on which way the visible surfaces face, so their weights are low.
    SymmetryTerm log_ground_intensity{.weight = 1.5F, .noise_sigma = 0.05F};
    SymmetryTerm log_sun_to_sky_ratio{.weight = 1, .noise_sigma = 0.05F};
    /// The fraction of a quantity's variance that weather and the view's direction leave unexplained at best.
    float unexplained_variance_fraction = 0.03F;
    /// Symmetry is measured only over at least this many bins and hours.
    int min_symmetry_bin_count = 8;
    double min_symmetry_hours = 3.5;

    /// Two days cast the same shadows at the same hour angle if their declinations differ by less than this.
    float max_matched_declination_degrees = 6;
    /// Only bins above this DaylightObservation::daylight are matched.
    float min_matched_daylight = 0.8F;
    /// Minimum number of matched bins for a candidate to be compared with the others.
    int min_matched_bin_count = 5;
    /// Added to each pattern distance, in square natural-log units.
    float pattern_noise_variance = 0.005F;
    /// A smaller log ratio of two pattern distances is attributed to weather.
    float min_log_distance_ratio = 0.15F;
    float shadow_match_weight = 8;
};

/// Returns the cost of each clock error for the bins of one `day`, in time order. With elevations e(t) under that
/// error,
///   cost = sum_bounds sum_t duration(t) observed(t) max_cost smoothstep(possible, impossible, e(t))
///        + sum_symmetry_terms weight (1 - R_elevation / variance) log((min(R_elevation, R_time) + floor) / (R_time +
///        floor)).
/// R_elevation is the mean squared residual of the isotonic regression of a quantity on e(t), and R_time that of its
/// isotonic regression on time. A quantity that only rises or only falls thus favours no error over another.
[[nodiscard]] ClockErrorCosts compute_day_costs(std::span<const ClockSample> day, float latitude_degrees, bool has_sky,
                                                const ClockEvidenceOptions& options);

/// Returns the cost of each change of the clock's error from the `earlier` day to the `later` one:
///   shadow_match_weight max(0, log(D / min D) - min_log_distance_ratio),
/// where D is the mean distance between shading patterns of equal hour angle under that change. All costs are zero for
/// days of different seasons.
[[nodiscard]] ClockErrorCosts compute_shadow_match_costs(std::span<const ClockSample> earlier,
                                                         std::span<const ClockSample> later,
                                                         const ClockEvidenceOptions& options);

}  // namespace lume::timelapse
