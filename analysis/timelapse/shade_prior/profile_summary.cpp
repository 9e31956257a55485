#include "analysis/timelapse/shade_prior/profile_summary.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "shaders/shared/colour.h"

namespace lume::timelapse {
namespace {

std::vector<int> select_sunlit_bins(const IlluminationCurves& curves, const ProfileSummaryOptions& options) {
    const auto ratios = curves.bins | std::views::filter(&BinIllumination::is_sunny) |
                        std::views::transform(&BinIllumination::get_sun_to_sky_ratio) | std::ranges::to<std::vector>();
    const float min_ratio = options.min_sun_fraction * math::compute_quantile(ratios, options.typical_sun_quantile);
    std::vector<int> bins;
    for (const auto& [bin, light] : std::views::enumerate(curves.bins)) {
        if (light.is_sunny && light.daylight_weight > options.min_daylight_weight &&
            light.get_sun_to_sky_ratio() > min_ratio)
            bins.push_back(static_cast<int>(bin));
    }
    return bins;
}

/// A three-tap median, which removes transient occluders and keeps edges.
void apply_temporal_median(std::span<float> values) {
    float previous = values.front();
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        const float current = values[i];
        values[i] = std::clamp(current, std::min(previous, values[i + 1]), std::max(previous, values[i + 1]));
        previous = current;
    }
}

}  // namespace

ProfileSummariser::ProfileSummariser(const IlluminationCurves& curves, const ProfileSummaryOptions& options)
    : options_(options) {
    const std::vector<int> bins = select_sunlit_bins(curves, options);
    slices_.resize(std::min<std::size_t>(bins.size(), options.max_slice_count));
    for (std::size_t i = 0; i < bins.size(); ++i) slices_[i * slices_.size() / bins.size()].bins.push_back(bins[i]);
    for (TimeSlice& slice : slices_) {
        for (const int bin : slice.bins) {
            const BinIllumination& light = curves.bins[bin];
            slice.log_sky += glm::log(light.sky) / static_cast<float>(slice.bins.size());
            slice.log_sun_gain += glm::log(1.0F + light.sun / light.sky) / static_cast<float>(slice.bins.size());
        }
        mean_log_sky_ += slice.log_sky / static_cast<float>(slices_.size());
        mean_log_sun_gain_ += slice.log_sun_gain / static_cast<float>(slices_.size());
    }
    std::ranges::transform(get_srgb_to_linear_table(), log_table_.begin(),
                           [&](float intensity) { return std::log(intensity + options.intensity_offset); });
}

std::vector<ProfileSummary> ProfileSummariser::summarise_tile(const Tile& tile, const TileProfiles& profiles) const {
    // One row per slot and one column per slice.
    Image<glm::vec3> log_colours({slice_count(), kTilePixels});
    for (int index = 0; index < slice_count(); ++index) {
        const TimeSlice& slice = slices_[index];
        const float bin_weight = 1 / static_cast<float>(slice.bins.size());
        for (int channel = 0; channel < 3; ++channel) {
            PerSlot<float> sums{};
            for (const int bin : slice.bins) {
                const std::uint8_t* codes = profiles.get_codes(bin, channel);
                for (int slot = 0; slot < kTilePixels; ++slot) sums[slot] += log_table_[codes[slot]];
            }
            for (int slot = 0; slot < kTilePixels; ++slot)
                log_colours(index, slot)[channel] = sums[slot] * bin_weight - slice.log_sky[channel];
        }
    }
    std::vector<ProfileSummary> summaries(kTilePixels);
    std::vector<float> intensities(slices_.size());
    tile.for_each_pixel(
        [&](int slot, int /*pixel*/) { summaries[slot] = summarise_pixel(log_colours.row(slot), intensities); });
    return summaries;
}

ProfileSummary ProfileSummariser::summarise_pixel(std::span<const glm::vec3> log_colours,
                                                  std::span<float> intensities) const {
    constexpr float kRangeEpsilon = 1e-6F;
    constexpr float kMinWeight = 1e-3F;
    const int count = slice_count();
    const float slice_weight = 1 / static_cast<float>(count);
    const auto get_gain = [&](int slice) { return average_channels(slices_[slice].log_sun_gain); };
    std::ranges::transform(log_colours, intensities.begin(), average_channels);
    apply_temporal_median(intensities);

    // A pixel that is never lit follows the sky curve, and one that is always lit follows sky + sun.
    const int interval = std::max(1, static_cast<int>(std::lround(options_.jump_interval_fraction / slice_weight)));
    float shadowed_jump = 0;
    float lit_jump = 0;
    for (int slice = 0; slice + 1 < count; ++slice) {
        const int later = std::min(slice + interval, count - 1);
        const float step = intensities[later] - intensities[slice];
        shadowed_jump = std::max(shadowed_jump, std::abs(step));
        lit_jump = std::max(lit_jump, std::abs(step - get_gain(later) + get_gain(slice)));
    }
    ProfileSummary summary{.log_jump = std::min(shadowed_jump, lit_jump)};

    // The states are ranked midway between the two normalisations.
    for (int slice = 0; slice < count; ++slice) intensities[slice] -= get_gain(slice) / 2;
    const auto [low, high] = std::ranges::minmax(intensities);
    const float inverse_range = 1 / (high - low + kRangeEpsilon);
    math::WeightedMean<glm::vec3> bright;
    math::WeightedMean<glm::vec3> dim;
    for (int slice = 0; slice < count; ++slice) {
        const float position = (intensities[slice] - low) * inverse_range;
        if (position >= 1 - options_.state_range_fraction)
            bright.add(log_colours[slice] - slices_[slice].log_sun_gain + mean_log_sun_gain_);
        if (position <= options_.state_range_fraction) dim.add(log_colours[slice]);
        summary.bright_fraction += position * slice_weight;
        summary.log_mean += log_colours[slice] * slice_weight;
    }
    summary.log_bright = bright.get_mean(summary.log_mean);
    summary.log_dim = dim.get_mean(summary.log_mean);
    summary.dim_slice_count = dim.total_weight;

    const glm::vec3 mean = glm::max(glm::exp(summary.log_mean + mean_log_sky_) - options_.intensity_offset, 0.0F);
    summary.mean_codes = quantise_to_rgb8(shared::srgb_from_linear(mean));
    summary.weight = std::max(
        glm::smoothstep(options_.black_intensity, options_.valid_intensity, average_channels(mean)), kMinWeight);
    return summary;
}

}  // namespace lume::timelapse
