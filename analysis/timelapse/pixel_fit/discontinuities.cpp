#include "analysis/timelapse/pixel_fit/discontinuities.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

using LogIntensityProfile = DiscontinuityDetector::LogIntensityProfile;

/// Returns the log intensity and two opponent chromaticities of `colour`, scaled as `options` specifies.
glm::vec3 compute_colour_feature(glm::vec3 colour, const DiscontinuityOptions& options) {
    const float intensity = average_channels(colour) + options.intensity_offset;
    return {options.log_intensity_scale * std::log(intensity),
            options.chromaticity_scale * (colour.r - colour.b) / intensity,
            options.chromaticity_scale * (2 * colour.g - colour.r - colour.b) / intensity};
}

/// Sorts with Batcher's odd-even merge network. The branches of a general sort would dominate the run time.
inline void sort_log_ratios(LogIntensityProfile& values) {
    // clang-format off
    constexpr std::array<std::array<int, 2>, 19> kComparators{{
        {0, 1}, {2, 3}, {4, 5}, {6, 7},
        {0, 2}, {1, 3}, {4, 6}, {5, 7}, {1, 2}, {5, 6},
        {0, 4}, {1, 5}, {2, 6}, {3, 7}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}}};
    // clang-format on
#pragma GCC unroll 19
    for (const auto& [low, high] : kComparators) {
        const float minimum = std::min(values[low], values[high]);
        values[high] = std::max(values[low], values[high]);
        values[low] = minimum;
    }
}

/// Returns Discontinuity::geometric for two pixels.
float compute_log_ratio_variance(const LogIntensityProfile& first, const LogIntensityProfile& second,
                                 float sensor_noise, const DiscontinuityOptions& options) {
    constexpr int kLastRank = DiscontinuityDetector::kIntervalCount - 1;
    LogIntensityProfile log_ratios{};
    float mean_log_intensity = 0;
    for (std::size_t i = 0; i < log_ratios.size(); ++i) {
        log_ratios[i] = first[i] - second[i];
        mean_log_intensity += std::min(first[i], second[i]) / DiscontinuityDetector::kIntervalCount;
    }
    sort_log_ratios(log_ratios);
    // Omitting the extreme ranks excludes the intervals in which a shadow boundary passed between the pixels.
    const float sigma = options.inner_range_weight * (log_ratios[kLastRank - 2] - log_ratios[2]) +
                        options.outer_range_weight * (log_ratios[kLastRank - 1] - log_ratios[1]);
    const float noise_variance =
        options.noise_variance_gain * sensor_noise * sensor_noise * std::exp(-mean_log_intensity);
    const float variance = std::max(sigma * sigma - noise_variance, 0.0F);
    return variance / (1 + options.contrast_discount * std::max(log_ratios[3] * log_ratios[4], 0.0F));
}

}  // namespace

float sum_geometric_discontinuities(const Image<PixelDiscontinuities>& discontinuities, int x, int y,
                                    const DiscontinuityOptions& options) {
    const PixelDiscontinuities& centre = discontinuities(x, y);
    const Discontinuity right = discontinuities(std::min(x + 1, discontinuities.width() - 1), y).left;
    const Discontinuity down = discontinuities(x, std::min(y + 1, discontinuities.height() - 1)).up;
    float sum = 0;
    for (const Discontinuity side : {centre.left, centre.up, right, down})
        sum += std::min(side.geometric, options.silhouette_variance);
    return sum;
}

DiscontinuityDetector::DiscontinuityDetector(Size size, const IlluminationCurves& curves,
                                             const DiscontinuityOptions& options)
    : log_profiles_(size), sensor_noise_(curves.sensor_noise), options_(options) {
    std::vector<int> daylight_bins;
    math::WeightedMean<float> declination;
    for (int bin = 0; bin < std::ssize(curves.bins); ++bin) {
        if (curves.bins[bin].daylight_weight < options.min_daylight_weight) continue;
        daylight_bins.push_back(bin);
        declination.add(curves.bins[bin].sun_position.declination);
    }
    // Seasons go into separate intervals, because their difference is what distinguishes tilts.
    std::ranges::stable_sort(daylight_bins, {}, [&](int bin) {
        const math::EquatorialDirection sun = curves.bins[bin].sun_position;
        return std::pair(sun.declination > declination.get_mean() + glm::radians(options.season_tolerance_degrees),
                         std::remainder(sun.hour_angle - curves.centre_hour_angle, 2 * shared::kPi));
    });
    for (std::size_t i = 0; i < daylight_bins.size(); ++i)
        interval_bins_[i * kIntervalCount / daylight_bins.size()].push_back(daylight_bins[i]);
}

void DiscontinuityDetector::add_tile(const Tile& tile, const TileProfiles& profiles) {
    // The power segment of the sRGB curve: linear = ((code + offset) / (255 + offset))^exponent.
    constexpr float kSrgbExponent = 2.4F;
    constexpr float kSrgbCodeOffset = 14;
    for (int interval = 0; interval < kIntervalCount; ++interval) {
        // Sums of the red and green codes.
        PerSlot<int> sums{};
        for (const int bin : interval_bins_[interval]) {
            for (int channel = 0; channel < 2; ++channel)
                std::transform(sums.begin(), sums.end(), profiles.get_codes(bin, channel), sums.begin(), std::plus());
        }
        const auto code_count = static_cast<float>(std::max<std::size_t>(2 * interval_bins_[interval].size(), 1));
        tile.for_each_pixel([&](int slot, int pixel) {
            const float mean_code = static_cast<float>(sums[slot]) / code_count;
            log_profiles_[pixel][interval] =
                kSrgbExponent * std::log((mean_code + kSrgbCodeOffset) / (255 + kSrgbCodeOffset));
        });
    }
}

Image<PixelDiscontinuities> DiscontinuityDetector::compute_discontinuities(const Image<glm::vec3>& skylight) const {
    constexpr Discontinuity kSkyBoundary{1e3F, 1e3F};
    Image<PixelDiscontinuities> discontinuities(skylight.size());
    const auto compute_feature = [&](glm::vec3 colour) { return compute_colour_feature(colour, options_); };
    parallel_for(skylight.height(), [&](int y) {
        const std::vector<glm::vec3> row_features = math::transform_to_vector(skylight.row(y), compute_feature);
        for (int x = 0; x < skylight.width(); ++x) {
            const auto compare_with = [&](int other_x, int other_y) {
                if (skylight(x, y).g == 0 || skylight(other_x, other_y).g == 0) return kSkyBoundary;
                const glm::vec3 difference =
                    row_features[x] -
                    (other_y == y ? row_features[other_x] : compute_feature(skylight(other_x, other_y)));
                return Discontinuity{compute_log_ratio_variance(log_profiles_(x, y), log_profiles_(other_x, other_y),
                                                                sensor_noise_, options_),
                                     glm::dot(difference, difference)};
            };
            discontinuities(x, y) = {compare_with(std::max(x - 1, 0), y), compare_with(x, std::max(y - 1, 0))};
        }
    });
    return discontinuities;
}

}  // namespace lume::timelapse
