#include "analysis/timelapse/sun_path/clock_estimation.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <ranges>
#include <utility>

#include "analysis/timelapse/sun_path/time_units.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

struct ClockDay {
    int first_frame = 0;
    std::vector<ClockSample> samples;
};

/// Groups the bins into days that begin opposite the centre of the observed daylight, since midnight on a wrong clock
/// may fall at any time.
std::vector<ClockDay> group_bins_by_day(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                        double longitude_degrees, std::span<const double> utc_offsets_seconds,
                                        const ClockEstimationOptions& options) {
    const std::vector<DaylightObservation> observations = observe_daylight(sequence, curves, options.observation);
    std::vector<ClockSample> samples;
    std::complex<double> daylight_sum;
    for (const auto& [bin, observation] : std::views::zip(sequence.bins, observations)) {
        const int frame = static_cast<int>(bin.get_centre_frame());
        const double utc_seconds = *sequence.captures[frame].clock_seconds - utc_offsets_seconds[frame];
        samples.push_back({utc_seconds / kSecondsPerHour, math::compute_solar_position(utc_seconds, longitude_degrees),
                           observation, compute_shading_pattern(sequence.frame_samples[frame], options.pattern)});
        daylight_sum += std::polar<double>(observation.daylight, samples.back().utc_hours * kRadiansPerHour);
    }
    const double noon_hours = std::arg(daylight_sum) / kRadiansPerHour;
    const auto get_day_number = [&](const ClockSample& sample) {
        return std::lround((sample.utc_hours - noon_hours) / kHoursPerDay);
    };
    std::vector<ClockDay> days;
    for (const auto& [bin, sample] : std::views::zip(sequence.bins, samples)) {
        if (days.empty() || get_day_number(sample) != get_day_number(days.back().samples.back()))
            days.push_back({.first_frame = bin.first_frame});
        days.back().samples.push_back(std::move(sample));
    }
    return days;
}

/// `error_hours` is not 0.
float compute_error_prior(float error_hours, double assumed_offset_hours, const ClockPriorOptions& options) {
    if (error_hours == 1) return options.summer_time_cost;
    if (std::remainder(assumed_offset_hours + error_hours, kHoursPerDay) == 0) return options.utc_cost;
    return options.other_zone_cost + (error_hours == std::round(error_hours) ? 0 : options.half_hour_cost);
}

/// Returns the cost of each change of the error from the `earlier` day to the `later` one.
ClockErrorCosts compute_change_costs(const ClockDay& earlier, const ClockDay& later, double latitude_degrees,
                                     const ClockEstimationOptions& options) {
    ClockErrorCosts costs = compute_shadow_match_costs(earlier.samples, later.samples, options.evidence);
    const float declination_change = later.samples.front().sun.declination - earlier.samples.front().sun.declination;
    const float summer_time_change_hours = declination_change * latitude_degrees > 0 ? 1 : -1;
    const double gap_days = (later.samples.front().utc_hours - earlier.samples.back().utc_hours) / kHoursPerDay;
    const float summer_time_change_cost = gap_days > options.prior.min_seasonal_gap_days
                                              ? options.prior.seasonal_change_cost
                                              : options.prior.summer_time_change_cost;
    for (int change = 1; change < kClockErrorCount; ++change) {
        costs[change] += get_clock_error_hours(change) == summer_time_change_hours ? summer_time_change_cost
                                                                                   : options.prior.other_change_cost;
    }
    return costs;
}

/// A chain of days. `change_costs[d]` links day d to day d + 1.
struct ClockChain {
    std::vector<ClockErrorCosts> day_costs;
    std::vector<ClockErrorCosts> change_costs;

    [[nodiscard]] float get_change_cost(std::size_t day, int error, int next_error) const {
        return change_costs[day][(next_error - error + kClockErrorCount) % kClockErrorCount];
    }

    /// Returns, for each day and error, the least energy of the whole chain with that error on that day.
    [[nodiscard]] std::vector<ClockErrorCosts> compute_min_marginals() const {
        const auto minimise = [](auto get_cost) {
            return std::ranges::min(std::views::iota(0, kClockErrorCount) | std::views::transform(get_cost));
        };
        std::vector<ClockErrorCosts> forward = day_costs;
        std::vector<ClockErrorCosts> backward(day_costs.size());
        for (std::size_t day = 0; day + 1 < day_costs.size(); ++day) {
            const std::size_t back = day_costs.size() - 2 - day;
            for (int error = 0; error < kClockErrorCount; ++error) {
                forward[day + 1][error] +=
                    minimise([&](int last) { return forward[day][last] + get_change_cost(day, last, error); });
                backward[back][error] = minimise([&](int next) {
                    return backward[back + 1][next] + day_costs[back + 1][next] + get_change_cost(back, error, next);
                });
            }
        }
        for (const auto& [sums, rest] : std::views::zip(forward, backward))
            std::ranges::transform(sums, rest, sums.begin(), std::plus());
        return forward;
    }
};

bool is_error_determined(const ClockErrorCosts& min_marginals, int error, const ClockEstimationOptions& options) {
    return std::ranges::all_of(std::views::iota(0, kClockErrorCount), [&](int difference) {
        return std::abs(get_clock_error_hours(difference)) < options.tolerance_hours ||
               min_marginals[(error + difference) % kClockErrorCount] >=
                   min_marginals[error] + options.min_energy_margin;
    });
}

/// Returns the error with the least energy. Where the footage only bounds the error, many have the same energy, and the
/// one nearest their circular mean has the smallest expected distance from the truth.
int select_clock_error(const ClockErrorCosts& min_marginals) {
    constexpr float kTieEnergy = 0.01F;
    const float min_energy = std::ranges::min(min_marginals);
    const auto get_direction = [](int error) {
        return std::polar(1.0, get_clock_error_hours(error) * kRadiansPerHour);
    };
    std::vector<int> ties;
    std::complex<double> direction_sum;
    for (int error = 0; error < kClockErrorCount; ++error) {
        if (min_marginals[error] > min_energy + kTieEnergy) continue;
        ties.push_back(error);
        direction_sum += get_direction(error);
    }
    if (ties.front() == 0) return 0;
    return std::ranges::max(ties, {}, [&](int error) { return (direction_sum / get_direction(error)).real(); });
}

}  // namespace

ClockEstimate estimate_clock_errors(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                    math::GeoCoordinate location, std::span<const double> utc_offsets_seconds,
                                    bool is_stated, const ClockEstimationOptions& options) {
    const std::vector<ClockDay> days =
        group_bins_by_day(sequence, curves, location.longitude_degrees, utc_offsets_seconds, options);
    ClockChain chain{std::vector<ClockErrorCosts>(days.size()), std::vector<ClockErrorCosts>(days.size() - 1)};
    parallel_for(static_cast<int>(days.size()), [&](int day) {
        chain.day_costs[day] = compute_day_costs(days[day].samples, static_cast<float>(location.latitude_degrees),
                                                 !sequence.sky.images.empty(), options.evidence);
        if (day > 0)
            chain.change_costs[day - 1] =
                compute_change_costs(days[day - 1], days[day], location.latitude_degrees, options);
    });
    const std::vector<ClockErrorCosts> evidence = chain.compute_min_marginals();

    const float independent_days = std::min(static_cast<float>(days.size()), options.prior.max_independent_days);
    for (const auto& [day, costs] : std::views::zip(days, chain.day_costs)) {
        const double assumed_offset_hours = utc_offsets_seconds[day.first_frame] / kSecondsPerHour;
        for (int error = 1; error < kClockErrorCount; ++error) {
            const float prior = compute_error_prior(get_clock_error_hours(error), assumed_offset_hours, options.prior);
            costs[error] += (prior + (is_stated ? options.prior.stated_offset_cost : 0)) / independent_days;
        }
    }
    const std::vector<ClockErrorCosts> posterior = chain.compute_min_marginals();

    ClockEstimate estimate{.is_determined = true};
    for (std::size_t day = 0; day < days.size(); ++day) {
        const int error = select_clock_error(posterior[day]);
        estimate.error_hours.resize(day + 1 < days.size() ? days[day + 1].first_frame : sequence.captures.size(),
                                    get_clock_error_hours(error));
        estimate.is_determined = estimate.is_determined && is_error_determined(evidence[day], error, options);
    }
    return estimate;
}

}  // namespace lume::timelapse
