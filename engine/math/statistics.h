#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace lume::math {

/// Returns a vector of `function(item)` for each of `items`. `function` may be a pointer to a member.
template <typename Items, typename Function>
[[nodiscard]] auto transform_to_vector(const Items& items, Function function) {
    return items | std::views::transform(std::move(function)) | std::ranges::to<std::vector>();
}

/// Returns the element of `values` whose rank is nearest to the quantile `fraction` (0 to 1), without interpolation, or
/// `fallback` if `values` is empty.
template <typename Number>
[[nodiscard]] Number compute_quantile(std::vector<Number> values, double fraction, Number fallback = 0) {
    if (values.empty()) return fallback;
    const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

/// Accumulates a weighted mean incrementally.
template <typename Value>
struct WeightedMean {
    Value weighted_sum{0};
    float total_weight = 0;

    void add(Value value, float weight = 1) {
        weighted_sum += value * weight;
        total_weight += weight;
    }
    /// Returns `fallback` unless the total weight is positive.
    [[nodiscard]] Value get_mean(Value fallback = Value(0)) const {
        return total_weight > 0 ? weighted_sum / total_weight : fallback;
    }
};

}  // namespace lume::math
