#include "analysis/timelapse/illumination/curve_update.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "analysis/timelapse/illumination/temporal_smoothing.h"
#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"
#include "engine/math/least_squares.h"

namespace lume::timelapse {
namespace {

/// The unknowns are the coefficient of the cosine, then the lobe's offset, quadratic and cubic coefficients.
using LobeEquations = math::LeastSquares<4>;

/// The normal equations of the curves in one bin.
struct BinEquations {
    /// Per channel: the sky curve, then the sky terms.
    std::array<math::LeastSquares<kSkyUnknownCount>, 3> sky;
    /// What the variance of the pixels' sky term weights adds to the diagonal (errors in variables).
    std::array<glm::vec3, kSkyUnknownCount> sky_ridge{};
    /// Per channel, the sun curve solves sun_precision * G = sun_right_hand_side.
    glm::vec3 sun_right_hand_side{0};
    glm::vec3 sun_precision{0};
    LobeEquations lobe;
};

/// Returns each channel's inverse variance times the observation's Cauchy weight, and 0 for a clipped channel.
glm::vec3 compute_observation_weight(glm::vec3 observed, glm::vec3 predicted, float sensor_noise,
                                     const ObservationModelOptions& model) {
    const glm::vec3 intensity = (observed + predicted) / 2.0F;
    const glm::vec3 weight = glm::step(observed, glm::vec3(kClippingThreshold)) /
                             (model.relative_model_error * model.relative_model_error * intensity * intensity +
                              sensor_noise * sensor_noise * (intensity + model.noise_floor));
    return weight * model.outlier_threshold /
           (model.outlier_threshold + glm::dot(weight, (observed - predicted) * (observed - predicted)));
}

LUME_VECTORISED BinEquations accumulate_bin_equations(const SolvedSamples& samples,
                                                      std::span<const float> tilts_radians,
                                                      const IlluminationCurves& curves, int bin, float base_sun_weight,
                                                      const ObservationModelOptions& model) {
    const BinIllumination& light = curves.bins[bin];
    const SunAngles sun(light.sun_position);
    BinEquations equations;
    for (int i = 0; i < std::ssize(samples.pixels); ++i) {
        const SamplePixel& pixel = samples.pixels[i];
        const Observation& observation = samples.observations(i, bin);
        if (observation.state == Observation::State::kPenumbra) continue;
        const glm::vec3 observed = to_linear(observation.colour);
        glm::vec3 ambient = light.sky;
        for (int k = 0; k < shared::kSkyTermCount; ++k) ambient += pixel.sky_weights[1 + k] * light.terms[k];
        const float shading = observation.state == Observation::State::kLit
                                  ? sun.compute_shading(curves.lobe, pixel.normal, tilts_radians[i])
                                  : 0;
        const glm::vec3 direct = pixel.sunlight * light.sun * shading;
        glm::vec3 weight = compute_observation_weight(observed, glm::max(pixel.skylight * ambient + direct, 0.0F),
                                                      curves.sensor_noise, model);

        const glm::vec3 ambient_weight = weight * pixel.skylight * pixel.skylight * observation.sky_fit_weight;
        const glm::vec3 observed_ambient = (observed - direct) / pixel.skylight;
        for (int c = 0; c < 3; ++c) equations.sky[c].add(pixel.sky_weights, observed_ambient[c], ambient_weight[c]);
        for (int k = 1; k < kSkyUnknownCount; ++k) equations.sky_ridge[k] += ambient_weight * pixel.sky_variances[k];
        if (shading <= 0) continue;

        weight *= base_sun_weight + pixel.confidence;
        const glm::vec3 excess = observed - pixel.skylight * ambient;
        equations.sun_right_hand_side += weight * pixel.sunlight * shading * excess;
        equations.sun_precision += weight * pixel.sunlight * pixel.sunlight * shading * shading;
        // The lobe is fitted to the green channel.
        const float cosine = sun.compute_cosine(pixel.normal);
        const float scale = pixel.sunlight.g * light.sun.g * sun.cos_declination;
        const float clamped_cosine = std::max(cosine, 0.0F);
        equations.lobe.add({scale * cosine, scale, scale * clamped_cosine * clamped_cosine,
                            scale * clamped_cosine * clamped_cosine * clamped_cosine},
                           excess.g - pixel.sunlight.g * light.sun.g * pixel.normal.z * sun.sin_declination,
                           weight.g * light.daylight_weight);
    }
    return equations;
}

void solve_bin_equations(BinEquations& equations, BinIllumination& light, const CurveUpdateOptions& options,
                         const ObservationModelOptions& model) {
    const float relative_variance = model.relative_model_error * model.relative_model_error;
    for (int c = 0; c < 3; ++c) {
        math::LeastSquares<kSkyUnknownCount>& sky = equations.sky[c];
        // The previous value counts as one sample, which determines a bin without any.
        sky.add_prior(0, light.sky[c], 1 / (relative_variance * light.sky[c] * light.sky[c]));
        for (int k = 1; k < kSkyUnknownCount; ++k)
            sky.add_prior(k, 0, equations.sky_ridge[k][c] + options.sky_term_ridge * sky.get_precision(0));
        const auto solution = sky.solve();
        light.sky[c] = std::max({solution[0], options.min_sky_scale * light.sky[c], kMinSkyIntensity});
        for (int k = 0; k < shared::kSkyTermCount; ++k) light.terms[k][c] = solution[1 + k];
        const float sun_ridge =
            options.sun_ridge_samples / (relative_variance * std::pow(light.sky[c] + light.sun[c], 2.0F));
        light.sun[c] = light.daylight_weight > options.min_sun_daylight_weight
                           ? std::max(equations.sun_right_hand_side[c] / (equations.sun_precision[c] + sun_ridge), 0.0F)
                           : 0;
    }
}

/// Solves for the lobe, normalises its cosine coefficient to 1, and moves that scale into the sun curve.
void solve_lobe_equations(LobeEquations& equations, IlluminationCurves& curves, const CurveUpdateOptions& options) {
    // The prior gives Lambert's law wherever the footage is too short to determine the lobe.
    const float prior_precision = options.lambert_prior_fraction * equations.get_precision(0);
    for (int i = 1; i < 4; ++i) equations.add_prior(i, 0, prior_precision + 1);
    equations.add_prior(0, 1, options.lobe_scale_prior_fraction * prior_precision + 1);
    const auto solution = equations.solve();
    const float scale = std::max(solution[0], options.min_lobe_scale);
    curves.lobe = {solution[1] / scale, solution[2] / scale, solution[3] / scale};
    for (BinIllumination& light : curves.bins) light.sun *= scale;
}

/// Updates the statistics in `curves`. The factorisation is determined only up to scale, so it also rescales the sun
/// curve to make the median sunlight-to-skylight ratio 1.
void update_sample_statistics(IlluminationCurves& curves, std::span<const SamplePixel> pixels,
                              const CurveUpdateOptions& options) {
    std::vector<float> ratios;
    std::vector<float> skylight_intensities;
    math::WeightedMean<float> log_energy;
    for (const SamplePixel& pixel : pixels) {
        log_energy.add(std::log(pixel.cost + options.energy_offset));
        if (pixel.confidence < options.min_statistics_confidence) continue;
        ratios.push_back(pixel.sun_to_sky_ratio);
        skylight_intensities.push_back(average_channels(pixel.skylight));
    }
    curves.median_log_skylight = std::log(math::compute_quantile(skylight_intensities, 0.5, 1.0F));
    const float log_ratio_range = std::log(math::compute_quantile(ratios, options.high_ratio_quantile, 1.0F) /
                                           math::compute_quantile(ratios, options.low_ratio_quantile, 1.0F));
    curves.log_ratio_sigma =
        std::clamp(0.5F * log_ratio_range, options.min_log_ratio_sigma, options.max_log_ratio_sigma);
    curves.mean_energy = std::exp(log_energy.get_mean());
    const float median_ratio = math::compute_quantile(ratios, 0.5, 1.0F);
    for (BinIllumination& light : curves.bins) light.sun *= median_ratio;
}

/// Smooths sky term `term` over time, and removes its mean over the pixels and its mean over the day.
void centre_sky_term(IlluminationCurves& curves, std::span<const SamplePixel> pixels, int term,
                     const CurveUpdateOptions& options) {
    math::WeightedMean<float> mean_weight;
    for (const SamplePixel& pixel : pixels) {
        mean_weight.add(pixel.sky_weights[1 + term],
                        (pixel.confidence + options.base_centring_weight) * pixel.get_contrast_weight());
    }
    std::vector<glm::vec3> relative_term;
    for (BinIllumination& light : curves.bins) {
        light.sky =
            glm::max(light.sky + mean_weight.get_mean() * light.terms[term], options.min_centring_scale * light.sky);
        relative_term.push_back(light.terms[term] / light.sky);
    }
    const std::vector<float> daylight_weights =
        math::transform_to_vector(curves.bins, &BinIllumination::daylight_weight);
    smooth_over_time(
        relative_term, daylight_weights,
        std::min(curves.count_daylight_bins(), options.max_smoothing_bin_count) / options.smoothing_divisor);
    math::WeightedMean<glm::vec3> daily_mean;
    for (std::size_t bin = 0; bin < relative_term.size(); ++bin)
        daily_mean.add(relative_term[bin], daylight_weights[bin]);
    for (std::size_t bin = 0; bin < relative_term.size(); ++bin)
        curves.bins[bin].terms[term] =
            (relative_term[bin] - average_channels(daily_mean.get_mean())) * curves.bins[bin].sky;
}

}  // namespace

void update_curves(IlluminationCurves& curves, const SolvedSamples& samples, const CurveUpdateOptions& options,
                   const ObservationModelOptions& model) {
    const std::vector<float> tilts_radians =
        math::transform_to_vector(samples.pixels, [](const SamplePixel& pixel) { return std::atan(pixel.normal.z); });
    // Summed in bin order afterwards, so that the result does not depend on the thread count.
    std::vector<LobeEquations> bin_lobe_equations(curves.bins.size());
    parallel_for(static_cast<int>(curves.bins.size()), [&](int bin) {
        BinEquations equations =
            accumulate_bin_equations(samples, tilts_radians, curves, bin, options.base_sun_weight, model);
        solve_bin_equations(equations, curves.bins[bin], options, model);
        bin_lobe_equations[bin] = equations.lobe;
    });
    LobeEquations lobe_equations;
    for (const LobeEquations& equations : bin_lobe_equations) lobe_equations += equations;
    solve_lobe_equations(lobe_equations, curves, options);
    update_sample_statistics(curves, samples.pixels, options);
    for (int term = 0; term < shared::kSkyTermCount; ++term) centre_sky_term(curves, samples.pixels, term, options);
}

}  // namespace lume::timelapse
