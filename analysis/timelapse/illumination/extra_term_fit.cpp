#include "analysis/timelapse/illumination/extra_term_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"
#include "engine/math/least_squares.h"
#include "engine/math/statistics.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

using shared::kSkyTermCount;
using shared::kSunTermCount;
using shared::kTermCount;

/// Initialises the sun terms to smooth deformations of the lobe, and the glow terms to lamps at night and haze by day.
void initialise_extra_terms(IlluminationCurves& curves, float median_skylight, const ExtraTermOptions& options) {
    for (BinIllumination& light : curves.bins) {
        const float angle = light.sun_position.hour_angle - curves.centre_hour_angle;
        for (int k = 0; k < shared::kSunTermCount; ++k) {
            light.terms[shared::kSkyTermCount + k] =
                options.sun_term_amplitude * light.sun *
                std::cos(static_cast<float>(2 + k) * angle + static_cast<float>(k));
        }
        light.terms[scene::kFirstGlowTerm] =
            glm::vec3(options.lamp_intensity * (options.lamp_weight_offset - light.daylight_weight));
        light.terms[scene::kFirstGlowTerm + 1] =
            options.haze_amplitude * median_skylight * light.sky * (options.haze_sine_offset + std::sin(angle));
    }
}

/// A sample pixel: its current weights and its index in the image.
struct TermSample {
    PixelWeights weights;
    int pixel = 0;
};

/// The geometric factors of the sunlight at one sample pixel in one bin.
struct DirectLightFactors {
    float shading = 0;
    float visibility = 0;
};

/// Returns one column per sample and one row per bin. Rows of bins that are not sunny are 0.
Image<DirectLightFactors> compute_direct_light_factors(std::span<const TermSample> samples,
                                                       const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                       const SurfaceMaps& surfaces,
                                                       const scene::TimelapseScene& scene) {
    std::vector<glm::vec3> normals;
    std::vector<float> tilts_radians;
    for (const TermSample& sample : samples) {
        const PixelParameters& values = surfaces.parameters[sample.pixel];
        normals.emplace_back(std::cos(values[kShift]), std::sin(values[kShift]), values[kTanTilt]);
        tilts_radians.push_back(std::atan(values[kTanTilt]));
    }
    Image<DirectLightFactors> factors({static_cast<int>(samples.size()), static_cast<int>(curves.bins.size())});
    parallel_for(factors.height(), [&](int bin) {
        if (!curves.bins[bin].is_sunny) return;
        const scene::ShadowTime time = scene::compute_shadow_time(scene, sequence.bins[bin].get_centre_frame());
        const float blur_steps = time.steps_per_frame * static_cast<float>(sequence.bins[bin].frame_count - 1) / 2;
        const SunAngles sun(curves.bins[bin].sun_position);
        for (int i = 0; i < factors.width(); ++i) {
            factors(i, bin) = {
                sun.compute_shading(curves.lobe, normals[i], tilts_radians[i]),
                shared::compute_sun_visibility(scene.shadow_spans[time.span_index].intervals[samples[i].pixel],
                                               time.step, blur_steps)};
        }
    });
    return factors;
}

/// Takes one damped Gauss-Newton step on all the curves in `bin`, with the weights of `samples` fixed.
LUME_VECTORISED void update_bin_terms(BinIllumination& light, int bin, std::span<const TermSample> samples,
                                      std::span<const DirectLightFactors> direct_factors,
                                      const BinnedSequence& sequence, const ExtraTermOptions& options,
                                      DisplayLossOptions loss) {
    // The unknowns are the changes of the terms, of the sky curve and of the sun curve, padded to whole SIMD vectors.
    constexpr int kSkyUnknown = shared::kTermCount;
    constexpr int kSunUnknown = shared::kTermCount + 1;
    constexpr std::size_t kPaddedUnknownCount = 12;
    using Equations = math::LeastSquares<kPaddedUnknownCount>;
    std::array<Equations, 3> channel_equations;
    for (int i = 0; i < std::ssize(samples); ++i) {
        const PixelWeights& weights = samples[i].weights;
        const float shading = direct_factors[i].shading;
        const glm::vec3 sunlight = weights.sunlight * direct_factors[i].visibility;
        std::array<glm::vec3, shared::kTermCount + 2> jacobian{};
        jacobian[kSkyUnknown] = weights.skylight;
        jacobian[kSunUnknown] = sunlight * shading;
        glm::vec3 predicted = jacobian[kSkyUnknown] * light.sky + jacobian[kSunUnknown] * light.sun;
        for (int k = 0; k < shared::kTermCount; ++k) {
            jacobian[k] =
                weights.terms[k] *
                scene::select_by_term_kind(k, jacobian[kSkyUnknown],
                                           sunlight * std::min(shading * shared::kSunTermFadeRate, 1.0F), glm::vec3(1));
            predicted += jacobian[k] * light.terms[k];
        }
        const glm::vec3 observed =
            to_linear(sequence.sample_profiles[i / kTilePixels].get_colour(bin, i % kTilePixels));
        // A clipped channel is only a lower bound.
        const glm::vec3 residual = glm::mix(observed - predicted, glm::max(observed - predicted, 0.0F),
                                            glm::step(kClippingThreshold, observed));
        glm::vec3 weight = compute_display_weight((observed + glm::max(predicted, 0.0F)) / 2.0F, loss);
        weight *= compute_inlier_weight(weight, residual, loss);
        for (int c = 0; c < 3; ++c) {
            Equations::Vector row{};
            for (std::size_t k = 0; k < jacobian.size(); ++k) row[k] = jacobian[k][c];
            channel_equations[c].add(row, residual[c], weight[c]);
        }
    }
    const float sky_damping = light.is_sunny ? options.sunny_sky_damping : options.sunless_sky_damping;
    for (int c = 0; c < 3; ++c) {
        Equations& equations = channel_equations[c];
        for (int k = 0; k < shared::kSkyTermCount; ++k)
            equations.add_prior(k, 0, sky_damping * equations.get_precision(k));
        const float sun_precision =
            options.sun_prior_precision / std::pow(average_channels(light.sky + light.sun), 2.0F);
        for (int k = shared::kSkyTermCount; k < shared::kTermCount; ++k) {
            equations.add_prior(
                k, -light.terms[k][c],
                options.term_ridge * equations.get_precision(k) + (k < scene::kFirstGlowTerm ? sun_precision : 0));
        }
        equations.add_prior(kSkyUnknown, 0, sky_damping * equations.get_precision(kSkyUnknown));
        equations.add_prior(kSunUnknown, 0, options.sun_damping * equations.get_precision(kSunUnknown) + sun_precision);
        const auto step = equations.solve();
        for (int k = 0; k < shared::kTermCount; ++k) light.terms[k][c] += step[k];
        light.sky[c] = std::max(light.sky[c] + step[kSkyUnknown], options.min_sky_scale * light.sky[c]);
        light.sun[c] = std::max(light.sun[c] + step[kSunUnknown], 0.0F);
    }
}

/// Orthonormalises the weights of the sun terms, and those of the glow terms, over `samples` (Gram-Schmidt), and
/// applies the inverse to `curves`. The ridge of fit_weights assumes unit variance, and orthogonality removes
/// redundancy.
void whiten_term_weights(std::span<TermSample> samples, IlluminationCurves& curves) {
    constexpr float kNormEpsilon = 1e-6F;
    const auto compute_inner_product = [&](int first_term, int second_term) {
        math::WeightedMean<float> mean;
        for (const TermSample& sample : samples)
            mean.add(sample.weights.terms[first_term] * sample.weights.terms[second_term]);
        return mean.get_mean();
    };
    for (int k = shared::kSkyTermCount; k < shared::kTermCount; ++k) {
        for (int earlier = k < scene::kFirstGlowTerm ? shared::kSkyTermCount : scene::kFirstGlowTerm; earlier < k;
             ++earlier) {
            const float projection = compute_inner_product(k, earlier);
            for (TermSample& sample : samples) sample.weights.terms[k] -= projection * sample.weights.terms[earlier];
            for (BinIllumination& light : curves.bins) light.terms[earlier] += projection * light.terms[k];
        }
        const float norm = std::sqrt(compute_inner_product(k, k)) + kNormEpsilon;
        for (TermSample& sample : samples) sample.weights.terms[k] /= norm;
        for (BinIllumination& light : curves.bins) light.terms[k] *= norm;
    }
}

}  // namespace

IlluminationCurves fit_extra_terms(const BinnedSequence& sequence, IlluminationCurves curves,
                                   const SurfaceMaps& surfaces, const scene::TimelapseScene& scene,
                                   ProgressRange progress, const ExtraTermOptions& options,
                                   const WeightFitOptions& weight_options, const ObservationModelOptions& model) {
    std::vector<TermSample> samples;
    std::vector<float> skylight_intensities;
    for (const Tile& tile : sequence.sample_tiles) {
        for (const int pixel : tile.pixels) {
            samples.push_back({{}, pixel});
            skylight_intensities.push_back(average_channels(surfaces.skylight[pixel]));
        }
    }
    initialise_extra_terms(curves, math::compute_quantile(skylight_intensities, 0.5), options);
    const Image<DirectLightFactors> direct_factors =
        compute_direct_light_factors(samples, sequence, curves, surfaces, scene);
    const WeightFitProblem problem{curves, surfaces, sequence.bins, model, weight_options};
    for (int iteration = 0; iteration < options.iteration_count; ++iteration) {
        const bool uses_all_tiles = iteration + options.full_iteration_count >= options.iteration_count;
        const int tile_count = static_cast<int>(sequence.sample_profiles.size()) / (uses_all_tiles ? 1 : 2);
        const auto active_samples = std::span(samples).first(tile_count * kTilePixels);
        parallel_for(tile_count, [&](int tile) {
            const auto weights =
                fit_weights(sequence.sample_tiles[tile], sequence.sample_profiles[tile], problem, scene);
            for (int slot = 0; slot < kTilePixels; ++slot) samples[tile * kTilePixels + slot].weights = weights[slot];
        });
        whiten_term_weights(active_samples, curves);
        parallel_for(static_cast<int>(curves.bins.size()), [&](int bin) {
            update_bin_terms(curves.bins[bin], bin, active_samples, direct_factors.row(bin), sequence, options,
                             weight_options.loss);
        });
        progress.advance();
    }
    return curves;
}

}  // namespace lume::timelapse
