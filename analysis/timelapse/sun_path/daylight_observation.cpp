#include "analysis/timelapse/sun_path/daylight_observation.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Keeps the log of a black bin finite.
constexpr float kMinObservedIntensity = 1e-4F;

float compute_median_intensity(std::span<const Rgb8> colours, std::size_t sample_count) {
    std::vector<float> intensities;
    for (std::size_t i = 0; i < colours.size(); i += colours.size() / sample_count + 1)
        intensities.push_back(average_channels(to_linear(colours[i])));
    return std::max(math::compute_quantile(std::move(intensities), 0.5), kMinObservedIntensity);
}

float compute_log_red_to_blue(glm::vec3 colour) {
    return std::log((colour.r + kMinObservedIntensity) / (colour.b + kMinObservedIntensity));
}

}  // namespace

std::vector<DaylightObservation> observe_daylight(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                  const DaylightObservationOptions& options) {
    std::vector<DaylightObservation> observations;
    // Floodlights can make the ground as bright as by day, but not the sky.
    std::vector<float> intensities;
    for (const auto& [bin, light] : std::views::zip(sequence.bins, curves.bins)) {
        const int frame = static_cast<int>(bin.get_centre_frame());
        const float ground_intensity = compute_median_intensity(sequence.frame_samples[frame], options.sample_count);
        observations.push_back(
            {.log_ground_intensity = std::log(ground_intensity), .sun_to_sky_ratio = light.get_sun_to_sky_ratio()});
        intensities.push_back(
            sequence.sky.images.empty()
                ? ground_intensity
                : compute_median_intensity(sequence.sky.images[frame].pixels(), options.sample_count));
    }
    const float night_intensity =
        options.night_intensity *
        std::max(math::compute_quantile(intensities, options.daytime_quantile), options.min_daytime_intensity);
    const float log_range = std::log(options.day_intensity / options.night_intensity);
    for (const auto& [observation, intensity, light] : std::views::zip(observations, intensities, curves.bins)) {
        observation.daylight = std::clamp(std::log(intensity / night_intensity) / log_range, 0.0F, 1.0F);
        const float redness = compute_log_red_to_blue(light.sun) - compute_log_red_to_blue(light.sky);
        if (observation.daylight > options.min_sunlit_daylight &&
            observation.sun_to_sky_ratio > options.min_sun_to_sky_ratio && redness > options.min_sun_redness)
            observation.sun_redness = std::min(redness, options.max_sun_redness);
    }
    return observations;
}

}  // namespace lume::timelapse
