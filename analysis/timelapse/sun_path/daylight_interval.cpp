#include "analysis/timelapse/sun_path/daylight_interval.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Inclusive.
struct BinRange {
    int first = 0;
    int last = 0;
};

int get_last_frame(const TimeBin& bin) {
    return bin.first_frame + bin.frame_count - 1;
}

/// Returns the runs of daylight bins, joined across dark intervals that are too short for a night.
std::vector<BinRange> find_daylight_bins(std::span<const TimeBin> bins, const IlluminationCurves& curves,
                                         std::span<const double> times, const DaylightIntervalOptions& options) {
    std::vector<BinRange> runs;
    for (int bin = 0; bin < std::ssize(bins); ++bin) {
        if (curves.bins[bin].daylight_weight <= options.min_daylight_weight) continue;
        if (runs.empty() || runs.back().last != bin - 1) runs.push_back({.first = bin});
        runs.back().last = bin;
    }
    if (runs.empty()) return {{0, static_cast<int>(bins.size()) - 1}};
    const auto get_start = [&](BinRange run) { return times[bins[run.first].first_frame]; };
    const auto get_end = [&](BinRange run) { return times[get_last_frame(bins[run.last])]; };
    double max_length = 0;
    for (const BinRange run : runs) max_length = std::max(max_length, get_end(run) - get_start(run));
    std::vector<BinRange> days;
    for (const BinRange run : runs) {
        if (!days.empty() && get_start(run) - get_end(days.back()) < options.min_night_fraction * max_length) {
            days.back().last = run.last;
        } else {
            days.push_back(run);
        }
    }
    return days;
}

struct SunOnset {
    /// Number of bins before the first direct sun.
    int bin_count = 0;
    bool is_at_horizon = false;
};

/// `redness` lists a day's bins from one of its ends inward.
std::optional<SunOnset> find_sun_onset(std::span<const std::optional<float>> redness,
                                       const DaylightIntervalOptions& options) {
    const auto run = std::ranges::search_n(redness, options.min_sunlit_bin_count, true, {},
                                           [](std::optional<float> value) { return value.has_value(); });
    if (run.empty()) return {};
    const auto compute_redness_quantile = [](const auto& values, double fraction) {
        std::vector<float> known;
        for (const std::optional<float> value : values) {
            if (value) known.push_back(*value);
        }
        return math::compute_quantile(known, fraction);
    };
    const int bin_count = static_cast<int>(run.begin() - redness.begin());
    const float excess_redness =
        compute_redness_quantile(run, 0.5) - compute_redness_quantile(redness, options.redness_quantile);
    return SunOnset{bin_count, bin_count > 0 && excess_redness > options.min_horizon_redness};
}

}  // namespace

std::vector<DaylightInterval> find_daylight_intervals(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                      std::span<const double> times,
                                                      const DaylightIntervalOptions& options) {
    const std::span<const TimeBin> bins = sequence.bins;
    const std::vector<DaylightObservation> observations = observe_daylight(sequence, curves, options.observation);
    // Whether the dark bins from `bin` on, in the direction of `step`, include a night rather than only a heavy cloud.
    const auto reaches_night = [&](int bin, int step) {
        for (; bin >= 0 && bin < std::ssize(bins) && curves.bins[bin].daylight_weight <= options.min_daylight_weight;
             bin += step) {
            // A cloud darkens the ground but not the sky, so it cannot be mistaken for night if the sky is visible.
            if (!sequence.sky.images.empty() || observations[bin].daylight < options.max_night_daylight) return true;
        }
        return false;
    };
    return math::transform_to_vector(find_daylight_bins(bins, curves, times, options), [&](BinRange day) {
        DaylightInterval interval{
            {.daylight_frame = bins[day.first].first_frame, .adjoins_night = reaches_night(day.first - 1, -1)},
            {.daylight_frame = get_last_frame(bins[day.last]), .adjoins_night = reaches_night(day.last + 1, 1)}};
        std::vector<std::optional<float>> redness = math::transform_to_vector(
            std::span(observations).subspan(day.first, day.last - day.first + 1), &DaylightObservation::sun_redness);
        if (const std::optional<SunOnset> sunrise = find_sun_onset(redness, options)) {
            interval.start.sunlit_frame = bins[day.first + sunrise->bin_count].first_frame;
            interval.start.has_horizon_sun = sunrise->is_at_horizon;
        }
        std::ranges::reverse(redness);
        if (const std::optional<SunOnset> sunset = find_sun_onset(redness, options)) {
            interval.end.sunlit_frame = get_last_frame(bins[day.last - sunset->bin_count]);
            interval.end.has_horizon_sun = sunset->is_at_horizon;
        }
        return interval;
    });
}

}  // namespace lume::timelapse
