#include "analysis/timelapse/illumination/curve_initialisation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// One column per sample pixel and one row per time bin.
template <typename Value>
using SampleMatrix = Image<Value>;

enum class JumpLabel : std::int8_t { kShadowed = -1, kUnknown = 0, kLit = 1 };

/// Returns the linear colours of every second sample pixel, which suffices for initialisation.
SampleMatrix<glm::vec3> gather_sample_colours(const BinnedSequence& sequence) {
    SampleMatrix<glm::vec3> colours(
        {static_cast<int>(sequence.sample_profiles.size()) * kTilePixels / 2, static_cast<int>(sequence.bins.size())});
    for (int bin = 0; bin < colours.height(); ++bin) {
        for (int i = 0; i < colours.width(); ++i)
            colours(i, bin) =
                to_linear(sequence.sample_profiles[2 * i / kTilePixels].get_colour(bin, 2 * i % kTilePixels));
    }
    return colours;
}

/// Returns each bin's daylight weight. Auto exposure compensates for much of the loss of light at night, but the sky,
/// or the ground if no sky is visible, is still much darker than by day.
std::vector<float> compute_daylight_weights(const BinnedSequence& sequence, const SampleMatrix<glm::vec3>& colours,
                                            const SunPath* measured_path, const DaylightWeightOptions& options) {
    constexpr float kIntensityEpsilon = 1e-6F;
    std::vector<float> intensities;
    for (int bin = 0; bin < colours.height(); ++bin) {
        intensities.push_back(
            math::compute_quantile(math::transform_to_vector(colours.row(bin), average_channels), 0.5));
        if (sequence.sky.images.empty()) continue;
        const Image<Rgb8>& sky_image = sequence.sky.images[static_cast<int>(sequence.bins[bin].get_centre_frame())];
        const std::size_t pixel_count = sky_image.size().area();
        std::vector<float> sky_intensities;
        for (std::size_t i = 0; i < pixel_count; i += pixel_count / options.sky_sample_count + 1)
            sky_intensities.push_back(average_channels(to_linear(sky_image[i])));
        intensities.back() = std::sqrt(intensities.back() * math::compute_quantile(sky_intensities, 0.5));
    }
    const float daytime_intensity = math::compute_quantile(intensities, options.daytime_quantile) + kIntensityEpsilon;
    std::vector<float> weights;
    for (int bin = 0; bin < colours.height(); ++bin) {
        const bool is_sun_up = measured_path != nullptr &&
                               math::to_horizontal(measured_path->positions[sequence.bins[bin].first_frame],
                                                   static_cast<float>(measured_path->location->latitude_degrees))
                                       .elevation_degrees > options.min_sun_elevation_degrees;
        const float relative_intensity =
            intensities[bin] / daytime_intensity * (is_sun_up ? options.sun_up_gain : 1.0F);
        weights.push_back(
            std::lerp(options.night_weight, 1.0F,
                      glm::smoothstep(options.night_intensity, options.day_intensity, relative_intensity)));
    }
    return weights;
}

/// Estimates the sensor noise from temporal second differences, to which illumination and shadows contribute little.
float estimate_sensor_noise(const SampleMatrix<glm::vec3>& colours, std::span<const float> daylight_weights,
                            const CurveInitialisationOptions& curve_options, float noise_floor) {
    // The standard deviation of a second difference of unit white noise, sqrt(6), and the median of |N(0, 1)|.
    constexpr float kSecondDifferenceSigma = 2.45F;
    constexpr float kMedianAbsoluteNormal = 0.675F;
    const NoiseEstimationOptions& options = curve_options.noise;
    std::vector<float> differences;
    for (int bin = 1; bin + 1 < colours.height(); ++bin) {
        if (daylight_weights[bin] <= curve_options.min_measured_daylight_weight) continue;
        for (int i = bin % options.pixel_stride; i < colours.width(); i += options.pixel_stride) {
            const auto get_root = [&](int row) { return std::sqrt(average_channels(colours(i, row)) + noise_floor); };
            if (average_channels(colours(i, bin)) < options.max_intensity)
                differences.push_back(std::abs(get_root(bin - 1) - 2 * get_root(bin) + get_root(bin + 1)));
        }
    }
    // The standard deviation of sqrt(intensity) is half the sensor noise.
    return std::clamp(math::compute_quantile(differences, 0.5) * 2 / (kSecondDifferenceSigma * kMedianAbsoluteNormal),
                      options.min_noise, options.max_noise);
}

/// Returns the log intensities, less the accumulated median change from bin to bin.
SampleMatrix<float> compute_relative_log_intensity(const SampleMatrix<glm::vec3>& colours, float intensity_offset) {
    SampleMatrix<float> log_intensity =
        map_pixels(colours, [&](glm::vec3 colour) { return std::log(average_channels(colour) + intensity_offset); });
    std::vector<float> global_change(log_intensity.height());
    parallel_for(log_intensity.height() - 1, [&](int bin) {
        std::vector<float> changes;
        for (int i = 0; i < log_intensity.width(); i += 2)
            changes.push_back(log_intensity(i, bin + 1) - log_intensity(i, bin));
        global_change[bin + 1] = math::compute_quantile(changes, 0.5);
    });
    for (int bin = 1; bin < log_intensity.height(); ++bin) {
        global_change[bin] += global_change[bin - 1];
        for (float& value : log_intensity.row(bin)) value -= global_change[bin];
    }
    return log_intensity;
}

/// Labels samples lit after an upward jump and shadowed after a downward jump. Samples before the first jump get the
/// opposite label. Samples within a jump, and pixels without one, are unknown.
SampleMatrix<JumpLabel> label_from_jumps(const SampleMatrix<float>& log_intensity,
                                         std::span<const float> daylight_weights,
                                         const CurveInitialisationOptions& curve_options) {
    using enum JumpLabel;
    const JumpLabelOptions& options = curve_options.jumps;
    const int bin_count = log_intensity.height();
    const int radius = bin_count > options.dense_bin_count ? options.dense_radius_bins : options.radius_bins;
    SampleMatrix<JumpLabel> labels(log_intensity.size(), kUnknown);
    for (int i = 0; i < log_intensity.width(); ++i) {
        const auto compute_change = [&](int bin) {
            const int before = std::max(bin - 1 - radius, 0);
            const int after = std::min(bin + radius, bin_count - 1);
            const bool is_daylight = std::min(daylight_weights[before], daylight_weights[after]) >
                                     curve_options.min_measured_daylight_weight;
            return is_daylight ? log_intensity(i, after) - log_intensity(i, before) : 0;
        };
        float max_change = 0;
        for (int bin = 1; bin < bin_count; ++bin) max_change = std::max(max_change, std::abs(compute_change(bin)));
        const float threshold = std::max(options.min_log_jump, options.min_jump_fraction * max_change);
        JumpLabel label = kUnknown;
        for (int bin = 1; bin < bin_count; ++bin) {
            const float change = compute_change(bin);
            const bool is_jump = std::abs(change) > threshold;
            if (is_jump && label == kUnknown) {
                for (int earlier = 0; earlier < bin; ++earlier) labels(i, earlier) = change > 0 ? kShadowed : kLit;
            }
            if (is_jump) label = change > 0 ? kLit : kShadowed;
            labels(i, bin) = is_jump ? kUnknown : label;
        }
    }
    return labels;
}

/// Returns the per-channel `fraction` quantile of colour / skylight over the samples of one bin that have `label`, or
/// over all its samples if too few do.
glm::vec3 estimate_bin_irradiance(std::span<const glm::vec3> colours, std::span<const glm::vec3> skylight,
                                  std::span<const JumpLabel> labels, JumpLabel label, double fraction,
                                  const CurveInitialisationOptions& options) {
    const bool has_enough_labels = std::ranges::count(labels, label) >= options.min_labelled_sample_count;
    std::vector<glm::vec3> ratios;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        if (skylight[i].g > 0 && (!has_enough_labels || labels[i] == label))
            ratios.push_back((colours[i] + options.ratio_intensity_offset) / skylight[i]);
    }
    return compute_colour_quantile(ratios, fraction);
}

}  // namespace

IlluminationCurves initialise_curves(const BinnedSequence& sequence, const SunPath* measured_path,
                                     const CurveInitialisationOptions& options, const ObservationModelOptions& model) {
    using enum JumpLabel;
    const SampleMatrix<glm::vec3> colours = gather_sample_colours(sequence);
    const int bin_count = colours.height();
    const std::vector<float> weights = compute_daylight_weights(sequence, colours, measured_path, options.daylight);
    SampleMatrix<JumpLabel> labels =
        label_from_jumps(compute_relative_log_intensity(colours, options.jumps.log_intensity_offset), weights, options);
    if (std::ranges::count(labels.pixels(), kShadowed) < options.jumps.min_shadowed_samples_per_bin * bin_count)
        std::ranges::fill(labels.pixels(), kShadowed);

    IlluminationCurves curves{.bins = std::vector<BinIllumination>(bin_count, {.sky = glm::vec3(1)}),
                              .sensor_noise = estimate_sensor_noise(colours, weights, options, model.noise_floor),
                              .log_ratio_sigma = options.log_ratio_sigma};
    // Black where a sample pixel has too few shadowed bins.
    std::vector<glm::vec3> skylight(colours.width());
    for (int iteration = 0; iteration < options.iteration_count; ++iteration) {
        parallel_for(colours.width(), [&](int i) {
            math::WeightedMean<glm::vec3> root;
            for (int bin = 0; bin < bin_count; ++bin) {
                if (labels(i, bin) != kShadowed) continue;
                root.add(glm::sqrt((colours(i, bin) + options.ratio_intensity_offset) / curves.bins[bin].sky),
                         weights[bin] * weights[bin]);
            }
            skylight[i] =
                root.total_weight > options.min_shadowed_weight ? root.get_mean() * root.get_mean() : glm::vec3(0);
        });
        const bool is_last_iteration = iteration + 1 == options.iteration_count;
        parallel_for(bin_count, [&](int bin) {
            const auto estimate_irradiance = [&](JumpLabel label, double fraction) {
                return estimate_bin_irradiance(colours.row(bin), skylight, labels.row(bin), label, fraction, options);
            };
            BinIllumination& light = curves.bins[bin];
            light.daylight_weight = weights[bin];
            light.sky = glm::max(estimate_irradiance(kShadowed, options.sky_quantile), kMinSkyIntensity);
            if (is_last_iteration && weights[bin] >= options.min_sun_daylight_weight)
                light.sun = glm::max(estimate_irradiance(kLit, options.sun_quantile) - light.sky, 0.0F);
        });
    }
    std::vector<float> skylight_intensities;
    for (const glm::vec3& colour : skylight) {
        if (colour.g > 0) skylight_intensities.push_back(average_channels(colour));
    }
    curves.median_log_skylight = std::log(math::compute_quantile(skylight_intensities, 0.5, 1.0F));
    return curves;
}

}  // namespace lume::timelapse
