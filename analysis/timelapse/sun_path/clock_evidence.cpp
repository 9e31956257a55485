#include "analysis/timelapse/sun_path/clock_evidence.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

constexpr float kRadiansPerClockError = 2 * shared::kPi / kClockErrorCount;

/// Mean squared residual of the best nondecreasing fit to `values`, by pooling adjacent violators.
template <typename Values>
float compute_isotonic_residual(const Values& values) {
    std::vector<math::WeightedMean<float>> pools;
    float squared_residual = 0;
    for (const float value : values) {
        math::WeightedMean<float> pool{value, 1};
        for (; !pools.empty() && pools.back().get_mean() > pool.get_mean(); pools.pop_back()) {
            const math::WeightedMean<float>& previous = pools.back();
            const float difference = previous.get_mean() - pool.get_mean();
            squared_residual += difference * difference / (1 / previous.total_weight + 1 / pool.total_weight);
            pool.add(previous.get_mean(), previous.total_weight);
        }
        pools.push_back(pool);
    }
    return squared_residual / static_cast<float>(std::ranges::size(values));
}

/// The median of each value and its two neighbours, which removes torn frames and single clouds.
std::vector<float> remove_spikes(std::span<const float> values) {
    std::vector<float> filtered(values.begin(), values.end());
    for (std::size_t i = 1; i + 1 < values.size(); ++i)
        filtered[i] =
            std::clamp(values[i], std::min(values[i - 1], values[i + 1]), std::max(values[i - 1], values[i + 1]));
    return filtered;
}

/// `elevations` has one row per candidate error and one column per bin. `get_value` returns a quantity that rises with
/// the elevation, or none if an observation lacks it.
void add_symmetry_costs(std::span<const ClockSample> day, const Image<float>& elevations,
                        const std::function<std::optional<float>(const DaylightObservation&)>& get_value,
                        const SymmetryTerm& term, const ClockEvidenceOptions& options, ClockErrorCosts& costs) {
    std::vector<int> bins;
    std::vector<float> values;
    for (int bin = 0; bin < std::ssize(day); ++bin) {
        if (const std::optional<float> value = get_value(day[bin].observation)) {
            bins.push_back(bin);
            values.push_back(*value);
        }
    }
    if (std::ssize(bins) < options.min_symmetry_bin_count ||
        day[bins.back()].utc_hours - day[bins.front()].utc_hours < options.min_symmetry_hours)
        return;
    values = remove_spikes(values);
    const float mean = std::reduce(values.begin(), values.end()) / static_cast<float>(values.size());
    math::WeightedMean<float> variance;
    for (const float value : values) variance.add((value - mean) * (value - mean));
    const float floor =
        term.noise_sigma * term.noise_sigma + options.unexplained_variance_fraction * variance.get_mean();
    const float time_residual =
        std::min(compute_isotonic_residual(values), compute_isotonic_residual(std::views::reverse(values)));
    for (int error = 0; error < kClockErrorCount; ++error) {
        std::vector<std::pair<float, float>> by_elevation;
        for (const auto [bin, value] : std::views::zip(bins, values))
            by_elevation.emplace_back(elevations(bin, error), value);
        std::ranges::sort(by_elevation);
        const float residual = std::min(compute_isotonic_residual(std::views::values(by_elevation)), time_residual);
        const float explained_fraction = 1 - (residual + floor) / (variance.get_mean() + floor);
        costs[error] += term.weight * explained_fraction * std::log((residual + floor) / (time_residual + floor));
    }
}

float compute_bound_cost(const ElevationBound& bound, float elevation_degrees) {
    return bound.max_cost * glm::smoothstep(0.0F, 1.0F,
                                            (elevation_degrees - bound.possible_degrees) /
                                                (bound.impossible_degrees - bound.possible_degrees));
}

/// The median interval between the bins; `options.max_bin_hours` if that is shorter or there is only one bin.
float compute_bin_hours(std::span<const ClockSample> day, const ClockEvidenceOptions& options) {
    std::vector<double> intervals;
    for (const auto& [a, b] : std::views::pairwise(day)) intervals.push_back(b.utc_hours - a.utc_hours);
    return static_cast<float>(
        std::min(math::compute_quantile(intervals, 0.5, options.max_bin_hours), options.max_bin_hours));
}

/// Returns whether the shadows move around each bin.
std::vector<bool> detect_shadow_motion(std::span<const ClockSample> day, float bin_hours,
                                       const ClockEvidenceOptions& options) {
    const int last_bin = static_cast<int>(day.size()) - 1;
    const int radius =
        static_cast<int>(std::clamp<double>(options.shadow_motion_hours / 2 / bin_hours, 1, last_bin + 1));
    const auto compute_distance = [&](int a, int b) {
        return compute_pattern_distance(day[std::max(a, 0)].pattern, day[std::min(b, last_bin)].pattern);
    };
    std::vector<bool> is_moving(day.size());
    for (int bin = 0; bin <= last_bin; ++bin) {
        const float noise = std::max(compute_distance(bin - 1, bin), compute_distance(bin, bin + 1));
        is_moving[bin] = compute_distance(bin - radius, bin + radius) - noise > options.min_shadow_motion;
    }
    return is_moving;
}

/// Mean distance from each daylight pattern of `later` to the pattern of `earlier` at its hour angle less
/// `lag_radians`, or none if too few bins have a counterpart within `tolerance_radians`.
std::optional<float> compute_lagged_distance(std::span<const ClockSample> earlier, std::span<const ClockSample> later,
                                             float lag_radians, float tolerance_radians,
                                             const ClockEvidenceOptions& options) {
    math::WeightedMean<float> distance;
    for (const ClockSample& sample : later) {
        const auto compute_separation = [&](const ClockSample& other) {
            const float difference = sample.sun.hour_angle - lag_radians - other.sun.hour_angle;
            return std::abs(difference - 2 * shared::kPi * std::round(difference / (2 * shared::kPi)));
        };
        if (sample.observation.daylight <= options.min_matched_daylight) continue;
        const ClockSample& nearest = *std::ranges::min_element(earlier, {}, compute_separation);
        if (compute_separation(nearest) <= tolerance_radians &&
            nearest.observation.daylight > options.min_matched_daylight)
            distance.add(compute_pattern_distance(sample.pattern, nearest.pattern));
    }
    if (distance.total_weight < static_cast<float>(options.min_matched_bin_count)) return {};
    return distance.get_mean() + options.pattern_noise_variance;
}

}  // namespace

float get_clock_error_hours(int index) {
    return kClockErrorStepHours * static_cast<float>(2 * index > kClockErrorCount ? index - kClockErrorCount : index);
}

ClockErrorCosts compute_day_costs(std::span<const ClockSample> day, float latitude_degrees, bool has_sky,
                                  const ClockEvidenceOptions& options) {
    ClockErrorCosts costs{};
    Image<float> elevations({static_cast<int>(day.size()), kClockErrorCount});
    const float bin_hours = compute_bin_hours(day, options);
    const bool has_night_sky = has_sky && std::ranges::any_of(day, [](const ClockSample& sample) {
                                   return sample.observation.daylight < 0.5F;
                               });
    const std::vector<bool> shadow_motion = detect_shadow_motion(day, bin_hours, options);
    for (int error = 0; error < kClockErrorCount; ++error) {
        for (const auto& [sample, has_moving_shadows, elevation] :
             std::views::zip(day, shadow_motion, elevations.row(error))) {
            const float hour_angle = sample.sun.hour_angle - kRadiansPerClockError * static_cast<float>(error);
            elevation = math::to_horizontal({hour_angle, sample.sun.declination}, latitude_degrees).elevation_degrees;
            // From -1 at night to 1 by day. Between them it is twilight or bad weather, which is weak evidence.
            const float day_score = 2 * sample.observation.daylight - 1;
            if (day_score < 0 || has_night_sky || has_moving_shadows) {
                costs[error] += bin_hours * day_score * day_score *
                                compute_bound_cost(day_score > 0 ? options.day : options.night, elevation);
            }
        }
    }
    const auto add_term = [&](const SymmetryTerm& term, auto get_value) {
        add_symmetry_costs(day, elevations, get_value, term, options, costs);
    };
    add_term(options.daylight, [](const DaylightObservation& bin) { return bin.daylight; });
    add_term(options.sun_redness,
             [](const DaylightObservation& bin) { return bin.sun_redness.transform(std::negate()); });
    add_term(options.log_ground_intensity, [](const DaylightObservation& bin) { return bin.log_ground_intensity; });
    add_term(options.log_sun_to_sky_ratio, [](const DaylightObservation& bin) {
        return bin.sun_redness ? std::optional(std::log(bin.sun_to_sky_ratio)) : std::nullopt;
    });
    return costs;
}

ClockErrorCosts compute_shadow_match_costs(std::span<const ClockSample> earlier, std::span<const ClockSample> later,
                                           const ClockEvidenceOptions& options) {
    if (std::abs(later.front().sun.declination - earlier.front().sun.declination) >
        glm::radians(options.max_matched_declination_degrees))
        return {};
    const float tolerance_radians = kRadiansPerClockError * compute_bin_hours(earlier, options) / kClockErrorStepHours;
    std::array<std::optional<float>, kClockErrorCount> distances;
    std::vector<float> known_distances;
    for (int change = 0; change < kClockErrorCount; ++change) {
        distances[change] = compute_lagged_distance(earlier, later, kRadiansPerClockError * static_cast<float>(change),
                                                    tolerance_radians / 2 + kRadiansPerClockError / 4, options);
        if (distances[change]) known_distances.push_back(*distances[change]);
    }
    // Days that show different hours by the clock may well show different hours in truth.
    if (!distances[0]) return {};
    const float min_distance = std::ranges::min(known_distances);
    ClockErrorCosts costs{};
    for (const auto& [cost, distance] : std::views::zip(costs, distances)) {
        const float log_ratio = std::log(distance.value_or(std::ranges::max(known_distances)) / min_distance);
        cost = options.shadow_match_weight * std::max(log_ratio - options.min_log_distance_ratio, 0.0F);
    }
    return costs;
}

}  // namespace lume::timelapse
