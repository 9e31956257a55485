#pragma once

#include <span>
#include <vector>

#include "analysis/timelapse/sun_path/clock_evidence.h"

namespace lume::timelapse {

/// Prior costs, in the unit of ClockErrorCosts. No error and no change cost 0.
struct ClockPriorOptions {
    /// One hour ahead, as in summer time; a clock set to UTC; and any other whole number of hours.
    float summer_time_cost = 3.5F;
    float utc_cost = 4.5F;
    float other_zone_cost = 5.5F;
    /// Added for an error that is not a whole number of hours.
    float half_hour_cost = 5;
    /// Added for any error of an offset that the user or the files state.
    float stated_offset_cost = 6;
    /// A change between two days by one hour in the direction of summer time, and any other change.
    float summer_time_change_cost = 3;
    float other_change_cost = 12;
    /// Replaces `summer_time_change_cost` across a gap of more than `min_seasonal_gap_days`. It is well below
    /// ClockEstimationOptions::min_energy_margin, so that one season does not determine the clock of another.
    float seasonal_change_cost = 0.5F;
    double min_seasonal_gap_days = 30;
    /// The days share their bias, such as a hill in the east, so any number of them counts as at most this many.
    float max_independent_days = 2;
};

struct ClockEstimationOptions {
    DaylightObservationOptions observation;
    ShadingPatternOptions pattern;
    ClockEvidenceOptions evidence;
    ClockPriorOptions prior;
    /// A day's error is determined if every error at least `tolerance_hours` from it raises the energy, without the
    /// prior on errors, by `min_energy_margin`.
    float tolerance_hours = 1;
    float min_energy_margin = 1.5F;
};

struct ClockEstimate {
    /// Per frame, the hours to add to its assumed UTC offset. Exactly 0 unless the footage contradicts that offset.
    std::vector<float> error_hours;
    /// Whether the footage determines the error of every day.
    bool is_determined = false;
};

/// Estimates the clock's error x_d on each day d. It minimises, exactly, by dynamic programming over the days,
///   E = sum_d [day cost_d(x_d) + prior(x_d) / min(day count, max_independent_days)]
///     + sum_d [shadow match cost_d(x_d - x_(d-1)) + change prior(x_d - x_(d-1))].
/// `utc_offsets_seconds` holds each frame's assumed offset, and `is_stated` tells whether it is more than a guess from
/// the longitude. `curves` need no sun positions.
[[nodiscard]] ClockEstimate estimate_clock_errors(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                  math::GeoCoordinate location,
                                                  std::span<const double> utc_offsets_seconds, bool is_stated,
                                                  const ClockEstimationOptions& options);

}  // namespace lume::timelapse
