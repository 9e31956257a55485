#include "analysis/timelapse/pixel_fit/simd_targets.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "analysis/timelapse/pixel_fit/weight_fit.h"
#include "engine/scene/timelapse/sampling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/timelapse/pixel_fit/weight_fit_simd.cpp"
#include <hwy/foreach_target.h>

#include "analysis/timelapse/pixel_fit/pixel_factors-inl.h"
#include "analysis/timelapse/pixel_fit/shadow_edge_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {
namespace {

using shared::kSkyTermCount;
using shared::kTermCount;

/// The vector form of PixelWeights.
struct WeightVectors {
    RgbVector skylight, sunlight;
    std::array<V, shared::kTermCount> terms;
};

/// One time bin of one vector of pixels.
struct WeightSample {
    /// Linear RGB.
    RgbVector colour;
    V shading, visibility;
    /// Set only when the edges are refined.
    VisibilityTarget target;
};

/// Returns the factor, from 0 to 1, by which the sun terms fade as the surface turns away from the sun.
HWY_INLINE V compute_sun_term_fade(V shading) {
    return hn::Min(shading * broadcast(shared::kSunTermFadeRate), broadcast(1));
}

/// The vector form of compute_display_weight.
HWY_INLINE V compute_lane_display_weight(V intensity, const DisplayLossOptions& loss) {
    return broadcast(1) / (intensity + broadcast(loss.intensity_offset));
}

/// Sets each sample's `target` for fixed `weights`. Returns the display-weighted squared residual, summed over the
/// bins.
V compute_visibility_targets(const WeightVectors& weights, AlignedArray<WeightSample>& samples,
                             const WeightFitProblem& problem) {
    constexpr float kSignalEpsilon = 1e-9F;
    const IlluminationCurves& curves = problem.curves;
    const DisplayLossOptions loss = problem.options.loss;
    const EdgeRefinementOptions options = problem.options.edge_refinement;
    V total_loss = broadcast(0);
    for (std::size_t bin = 0; bin < curves.bins.size(); ++bin) {
        WeightSample& sample = samples[bin];
        const BinIllumination& light = curves.bins[bin];
        V correlation = broadcast(0);
        V signal = broadcast(kSignalEpsilon);
        for (int c = 0; c < 3; ++c) {
            // The sums of the sky, the sun and the glow terms.
            std::array<V, 3> sums{broadcast(light.sky[c]), broadcast(0), broadcast(0)};
            for (int k = 0; k < shared::kTermCount; ++k)
                sums[scene::select_by_term_kind(k, 0, 1, 2)] += weights.terms[k] * broadcast(light.terms[k][c]);
            const V ambient = weights.skylight[c] * sums[0] + sums[2];
            const V direct = weights.sunlight[c] * clamp_min(sample.shading * broadcast(light.sun[c]) +
                                                                 compute_sun_term_fade(sample.shading) * sums[1],
                                                             0);
            const V predicted = clamp_min(ambient + sample.visibility * direct, 0);
            const V weight = compute_lane_display_weight(broadcast(0.5F) * (sample.colour[c] + predicted), loss) *
                             is_greater(broadcast(kClippingThreshold), hn::Min(sample.colour[c], predicted));
            correlation += weight * direct * (sample.colour[c] - ambient);
            signal += weight * direct * direct;
            total_loss += weight * square(sample.colour[c] - predicted);
        }
        sample.target = {correlation / signal, signal * clamp(broadcast(options.grazing_slope) * sample.shading -
                                                                  broadcast(options.grazing_offset),
                                                              0, 1)};
    }
    return total_loss;
}

/// The time bins of one shadow span.
struct SpanBins {
    int first_bin = 0;
    /// The centre of each bin, in the span's steps.
    std::vector<float> steps;
    /// The duration of a bin that averages several frames, and otherwise 0.
    float blur_steps = 0;
};

std::vector<SpanBins> group_bins_by_span(std::span<const TimeBin> bins, const scene::TimelapseScene& scene) {
    std::vector<SpanBins> spans(scene.shadow_spans.size());
    for (int bin = 0; bin < std::ssize(bins); ++bin) {
        const scene::ShadowTime time = scene::compute_shadow_time(scene, bins[bin].get_centre_frame());
        SpanBins& span = spans[time.span_index];
        if (span.steps.empty())
            span = {bin,
                    {},
                    bins[bin].frame_count > 1 ? time.steps_per_frame * static_cast<float>(bins[bin].frame_count) : 0};
        span.steps.push_back(time.step);
    }
    return spans;
}

/// The unknowns of a step: a scale for each channel of the skylight image, the same for the sunlight image, and the
/// weights of the extra terms.
constexpr int kFirstSunlightUnknown = 3;
constexpr int kFirstTermUnknown = 6;

/// Returns the unknowns that an equation of `channel` involves.
constexpr std::array<int, 2 + shared::kTermCount> list_channel_unknowns(int channel) {
    std::array<int, 2 + shared::kTermCount> unknowns{channel, kFirstSunlightUnknown + channel};
    for (int k = 0; k < shared::kTermCount; ++k) unknowns[2 + k] = kFirstTermUnknown + k;
    return unknowns;
}

/// Takes one Gauss-Newton step from `weights` on the bins selected by `stride`. `prior_ratios` is the prior mean of
/// sunlight / skylight. `is_robust` enables the Geman-McClure weights and the tint prior, which need a first estimate.
WeightVectors update_weights(const WeightVectors& weights, const PixelFactors& prior_mean,
                             const RgbVector& prior_ratios, AlignedArray<WeightSample>& samples,
                             const WeightFitProblem& problem, bool is_robust, BinStride stride) {
    const IlluminationCurves& curves = problem.curves;
    const ObservationModelOptions& model = problem.observation_model;
    const WeightFitOptions& options = problem.options;
    const DisplayLossOptions loss = options.loss;
    const auto bin_count = static_cast<float>(curves.bins.size()) / static_cast<float>(stride.step);
    BatchedLeastSquares<kFirstTermUnknown + shared::kTermCount> equations;
    V signal = broadcast(0);
    V shadowed_bin_count = broadcast(0);
    for (int bin = stride.first; bin < std::ssize(curves.bins); bin += stride.step) {
        const WeightSample& sample = samples[bin];
        const BinIllumination& light = curves.bins[bin];
        const V sun_term_gain = sample.visibility * compute_sun_term_fade(sample.shading);
        shadowed_bin_count += (broadcast(1) - sun_term_gain) * broadcast(light.daylight_weight);
        std::array<std::array<V, 2 + shared::kTermCount>, 3> rows;
        RgbVector target;
        RgbVector weight;
        V squared_residual = broadcast(0);
        for (int c = 0; c < 3; ++c) {
            auto& row = rows[c];
            const V sun = weights.sunlight[c] * sun_term_gain;
            row[0] = weights.skylight[c] * broadcast(light.sky[c]);
            row[1] = weights.sunlight[c] * sample.visibility * sample.shading * broadcast(light.sun[c]);
            V term_sum = broadcast(0);
            V glow = broadcast(0);
            const V one = broadcast(1);
            for (int k = 0; k < shared::kTermCount; ++k) {
                row[2 + k] =
                    broadcast(light.terms[k][c]) * *scene::select_by_term_kind(k, &weights.skylight[c], &sun, &one);
                *scene::select_by_term_kind(k, &row[0], &row[1], &glow) += weights.terms[k] * row[2 + k];
                term_sum += weights.terms[k] * row[2 + k];
            }
            const V predicted = row[0] + row[1] + glow;
            // A clipped sample is only a lower bound.
            const V observed = hn::IfThenElse(sample.colour[c] > broadcast(kClippingThreshold),
                                              hn::Max(sample.colour[c], predicted), sample.colour[c]);
            weight[c] = compute_lane_display_weight(broadcast(0.5F) * (observed + clamp_min(predicted, 0)), loss);
            target[c] = observed + term_sum - glow;
            squared_residual += weight[c] * square(observed - predicted);
            signal += weight[c] * square(observed) * broadcast(light.daylight_weight);
        }
        const V inlier_weight =
            is_robust
                ? square(broadcast(loss.outlier_threshold) / (broadcast(loss.outlier_threshold) + squared_residual))
                : broadcast(1);
        // Constant indices let the compiler resolve every matrix entry.
        static constexpr std::array kUnknowns{list_channel_unknowns(0), list_channel_unknowns(1),
                                              list_channel_unknowns(2)};
        equations.add_equation(kUnknowns[0], rows[0], target[0], inlier_weight * weight[0]);
        equations.add_equation(kUnknowns[1], rows[1], target[1], inlier_weight * weight[1]);
        equations.add_equation(kUnknowns[2], rows[2], target[2], inlier_weight * weight[2]);
    }

    // The loss of one standard deviation: the model error, which grows with the intensity, plus the noise.
    const V variance =
        broadcast(model.relative_model_error * model.relative_model_error / model.max_independent_samples) * signal +
        broadcast(bin_count * options.noise_loss_per_bin);
    const V shadowed_samples = shadowed_bin_count * broadcast(compute_bin_weight(curves.count_daylight_bins(), model) *
                                                              static_cast<float>(stride.step));
    const V separation_variance = variance / compute_separation_confidence(shadowed_samples, model);
    for (int c = 0; c < 3; ++c) {
        const int sunlight_unknown = kFirstSunlightUnknown + c;
        const V inverse_ratio = weights.skylight[c] / weights.sunlight[c];
        equations.add_ratio_prior(sunlight_unknown, c, prior_ratios[c] * inverse_ratio,
                                  separation_variance * broadcast(options.ratio_precision));
        if (is_robust) {
            equations.add_ratio_prior(sunlight_unknown, c,
                                      sum_channels(weights.sunlight) / sum_channels(weights.skylight) * inverse_ratio,
                                      variance * broadcast(options.tint_precision));
        }
        equations.add_prior(
            c, broadcast(1),
            variance * broadcast(options.skylight_damping) +
                separation_variance * broadcast(curves.shade_prior->weight * options.shade_prior_precision));
    }
    for (int k = 0; k < shared::kTermCount; ++k) {
        equations.add_prior(kFirstTermUnknown + k, k < shared::kSkyTermCount ? prior_mean.sky_terms[k] : broadcast(0),
                            k < shared::kSkyTermCount
                                ? separation_variance * broadcast(options.sky_term_precision)
                                : variance * broadcast(k < scene::kFirstGlowTerm ? options.sun_term_precision
                                                                                 : options.glow_term_precision) +
                                      broadcast(options.extra_term_ridge_per_bin * bin_count));
    }
    const auto solution = equations.solve();

    WeightVectors updated;
    for (int c = 0; c < 3; ++c) {
        const V sky_scale = clamp(solution[c], options.min_image_scale, options.max_image_scale);
        const V sun_scale =
            clamp(solution[kFirstSunlightUnknown + c], options.min_image_scale, options.max_image_scale);
        updated.skylight[c] = clamp_min(weights.skylight[c] * sky_scale, kMinImageIntensity);
        updated.sunlight[c] = clamp_min(weights.sunlight[c] * sun_scale, kMinImageIntensity);
    }
    for (int k = 0; k < shared::kTermCount; ++k) updated.terms[k] = solution[kFirstTermUnknown + k];
    return updated;
}

}  // namespace

/// Implements fit_weights. Unless `refined_spans` is empty, it also refines the edges and encodes them there.
void solve_weights(const Tile& tile, const TileProfiles& profiles, const WeightFitProblem& problem,
                   const scene::TimelapseScene& scene, std::span<scene::ShadowSpan> refined_spans,
                   const EdgeCodecOptions& codec_options, std::vector<PixelWeights>& result) {
    const IlluminationCurves& curves = problem.curves;
    const SurfaceMaps& surfaces = problem.surfaces;
    const EdgeRefinementOptions& refinement = problem.options.edge_refinement;
    const std::vector<SunAngles> sun_angles = curves.compute_sun_angles();
    const std::vector<SpanBins> spans = group_bins_by_span(problem.bins, scene);
    const BinStride first_stride = select_bin_stride(0, curves.count_daylight_bins(), problem.observation_model);
    const BinStride second_stride = select_bin_stride(1, curves.count_daylight_bins(), problem.observation_model);
    const float* srgb_table = get_srgb_to_linear_table().data();
    // An empty slot reads pixel 0, and its result is ignored.
    const auto get_pixel = [&](int slot) { return std::max(tile.pixels[slot], 0); };
    AlignedArray<WeightSample> samples(problem.bins.size());
    AlignedArray<ShadowEdgeVectors> edges(spans.size());
    const auto update_visibility = [&](std::size_t span) {
        for (std::size_t i = 0; i < spans[span].steps.size(); ++i)
            samples[spans[span].first_bin + i].visibility = edges[span].evaluate(spans[span].steps[i]);
    };
    for (int first_slot = 0; first_slot < kTilePixels; first_slot += kLanes) {
        if (!tile.has_any_pixel(first_slot, kLanes)) continue;
        const PixelFactors prior_mean = gather_factors(first_slot, curves, [&](int slot) -> const PixelParameters& {
            return surfaces.parameters[get_pixel(slot)];
        });
        for (int bin = 0; bin < std::ssize(problem.bins); ++bin) {
            samples[bin].colour = load_linear_colour(profiles, bin, first_slot, srgb_table);
            samples[bin].shading =
                clamp_min(predict_lighting(prior_mean, curves.bins[bin], sun_angles[bin], curves.lobe).shading, 0);
        }
        for (std::size_t span = 0; span < spans.size(); ++span) {
            edges[span].load_pixels(scene.shadow_spans[span], tile, first_slot, spans[span].blur_steps);
            update_visibility(span);
        }
        WeightVectors weights;
        RgbVector prior_ratios;
        for (int c = 0; c < 3; ++c) {
            weights.skylight[c] =
                clamp_min(gather(first_slot, [&](int slot) { return surfaces.skylight[get_pixel(slot)][c]; }),
                          kMinImageIntensity);
            weights.sunlight[c] =
                clamp_min(gather(first_slot, [&](int slot) { return surfaces.sunlight[get_pixel(slot)][c]; }),
                          kMinImageIntensity);
            prior_ratios[c] = weights.sunlight[c] / weights.skylight[c];
        }
        for (int k = 0; k < shared::kTermCount; ++k)
            weights.terms[k] = k < shared::kSkyTermCount ? prior_mean.sky_terms[k] : broadcast(0);
        weights = update_weights(weights, prior_mean, prior_ratios, samples, problem, false, first_stride);
        const int pass_count = refined_spans.empty() ? 1 : refinement.pass_count;
        for (int pass = 0; pass < pass_count; ++pass) {
            if (!refined_spans.empty()) {
                const V min_gain =
                    broadcast(refinement.min_relative_gain) * compute_visibility_targets(weights, samples, problem) +
                    broadcast(refinement.min_absolute_gain);
                for (std::size_t span = 0; span < spans.size(); ++span) {
                    const auto get_target = [&](std::size_t i) { return samples[spans[span].first_bin + i].target; };
                    for (int iteration = 0; iteration < refinement.iteration_count; ++iteration)
                        edges[span].refine(spans[span].steps, get_target, min_gain, refinement);
                    edges[span].store_pixels(refined_spans[span], tile, first_slot,
                                             EdgeCodec(spans[span].steps.size(), codec_options));
                    update_visibility(span);
                }
            }
            weights = update_weights(weights, prior_mean, prior_ratios, samples, problem, true,
                                     pass + 1 < pass_count ? second_stride : BinStride{});
        }
        for (int c = 0; c < 3; ++c) {
            scatter(weights.skylight[c], first_slot, [&](int slot) -> float& { return result[slot].skylight[c]; });
            scatter(weights.sunlight[c], first_slot, [&](int slot) -> float& { return result[slot].sunlight[c]; });
        }
        for (int k = 0; k < shared::kTermCount; ++k)
            scatter(weights.terms[k], first_slot, [&](int slot) -> float& { return result[slot].terms[k]; });
    }
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::timelapse {

HWY_EXPORT(solve_weights);

std::vector<PixelWeights> fit_weights(const Tile& tile, const TileProfiles& profiles, const WeightFitProblem& problem,
                                      const scene::TimelapseScene& scene) {
    std::vector<PixelWeights> result(kTilePixels);
    HWY_DYNAMIC_DISPATCH(solve_weights)(tile, profiles, problem, scene, {}, {}, result);
    return result;
}

std::vector<PixelWeights> fit_weights_and_edges(const Tile& tile, const TileProfiles& profiles,
                                                const WeightFitProblem& problem, const EdgeCodecOptions& codec_options,
                                                scene::TimelapseScene& scene) {
    std::vector<PixelWeights> result(kTilePixels);
    HWY_DYNAMIC_DISPATCH(solve_weights)(tile, profiles, problem, scene, scene.shadow_spans, codec_options, result);
    return result;
}

}  // namespace lume::timelapse
#endif
