// The factors of one vector of pixels for fixed shadow labels. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_PIXEL_REGRESSION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_PIXEL_REGRESSION_INL_H
#undef LUME_TIMELAPSE_PIXEL_REGRESSION_INL_H
#else
#define LUME_TIMELAPSE_PIXEL_REGRESSION_INL_H
#endif

#include <array>

#include "analysis/timelapse/pixel_fit/batched_least_squares-inl.h"
#include "analysis/timelapse/pixel_fit/pixel_profile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// The normal equations of one Gauss-Newton step. All unknowns are relative to the current skylight image.
struct FactorEquations {
    /// kSunScale, kShiftStep and kTilt multiply the lobe, its derivative and sin(declination), so the ratio of
    /// kShiftStep to kSunScale is the tangent of the change of shift.
    enum Unknown : int {
        kSkyScale,
        kFirstSkyWeight,
        kSunScale = kFirstSkyWeight + shared::kSkyTermCount,
        kShiftStep,
        kTilt,
        kUnknownCount
    };

    // An implicit constructor would not be compiled for the target instruction set.
    HWY_INLINE FactorEquations() : shadowed_samples(broadcast(0)), lit_samples(broadcast(0)) {}

    BatchedLeastSquares<kUnknownCount> joint;
    /// Scales of the skylight and the sunlight image, for each channel separately.
    std::array<BatchedLeastSquares<2>, 3> channels{{{}, {}, {}}};
    /// Numbers of independent samples in shadow and in strong sunlight.
    V shadowed_samples, lit_samples;
};

/// Adds the bins selected by `stride`, with Cauchy weights from the profile's current residuals.
HWY_INLINE void add_data_terms(FactorEquations& equations, PixelProfile& profile, const PixelFactors& factors,
                               BinStride stride) {
    using enum FactorEquations::Unknown;
    const FactorRegressionOptions options = profile.options.regression;
    const float outlier_threshold = profile.options.observation_model.outlier_threshold;
    const float bin_weight = profile.bin_weight * static_cast<float>(stride.step);
    for (int bin = stride.first; bin < profile.bin_count; bin += stride.step) {
        const ProfileSample& sample = profile[bin];
        const BinIllumination& light = profile.curves.bins[bin];
        const ModelLighting lighting = predict_lighting(factors, light, profile.sun_angles[bin], profile.curves.lobe);
        const V is_near_transition = hn::Max(hn::Abs(sample.lit - profile.get_clamped(bin - 1).lit),
                                             hn::Abs(sample.lit - profile.get_clamped(bin + 1).lit));
        const V robust_weight =
            broadcast(bin_weight * outlier_threshold * (light.is_sunny ? 1 : options.sunless_weight)) *
            (broadcast(1) - broadcast(options.transition_discount) * is_near_transition) /
            (broadcast(outlier_threshold) + sample.get_residual());
        equations.shadowed_samples += (broadcast(1) - sample.lit) * robust_weight * broadcast(light.daylight_weight);
        equations.lit_samples += sample.lit * robust_weight *
                                 hn::Min(factors.ratio * clamp_min(lighting.shading, options.min_counted_shading) *
                                             broadcast(light.get_sun_to_sky_ratio()),
                                         broadcast(1));
        for (int c = 0; c < 3; ++c) {
            const V weight = robust_weight * sample.precision[c];
            const V skylight = factors.skylight[c];
            const V sun = skylight * sample.lit * factors.sun_tint[c] * broadcast(light.sun[c]);
            equations.joint.add_equation<kUnknownCount>(
                {kSkyScale, kFirstSkyWeight, kFirstSkyWeight + 1, kFirstSkyWeight + 2, kSunScale, kShiftStep, kTilt},
                {skylight * broadcast(light.sky[c]), skylight * broadcast(light.terms[0][c]),
                 skylight * broadcast(light.terms[1][c]), skylight * broadcast(light.terms[2][c]), sun * lighting.lobe,
                 sun * lighting.lobe_derivative, sun * broadcast(profile.sun_angles[bin].sin_declination)},
                sample.colour[c], weight);
            equations.channels[c].add_equation<2>(
                {0, 1}, {skylight * lighting.ambient[c], sun * factors.ratio * clamp_min(lighting.shading, 0)},
                sample.colour[c], weight);
        }
    }
}

/// Returns the confidence in shift and tilt, from near 0 to 1 at `sufficient_samples`. A short or weak lit interval is
/// mostly penumbra and interreflection, and can suggest any shift.
HWY_INLINE V compute_shift_confidence(V lit_samples, float sufficient_samples, const FactorRegressionOptions& options) {
    return square(clamp(lit_samples * broadcast(1 / sufficient_samples), options.min_shift_confidence, 1));
}

/// Adds the profile's prior, linearised at `factors`.
inline void add_prior_terms(FactorEquations& equations, const PixelProfile& profile, const PixelFactors& factors) {
    using enum FactorEquations::Unknown;
    const FactorRegressionOptions& options = profile.options.regression;
    const PixelFactors& mean = profile.prior_mean;
    // Only shadowed samples measure the skylight. Without them the shape of the profile would determine the separation,
    // unreliably, so the prior is strengthened.
    const V separation_gain =
        broadcast(1) / compute_separation_confidence(equations.shadowed_samples, profile.options.observation_model);
    for (int k = 0; k < shared::kSkyTermCount; ++k) {
        equations.joint.add_ratio_prior(kFirstSkyWeight + k, kSkyScale, profile.compute_prior_sky_term(factors, k),
                                        separation_gain * profile.get_prior_precision(kFirstSkyTerm + k));
    }
    equations.joint.add_ratio_prior(
        kSunScale, kSkyScale, mean.ratio,
        separation_gain * profile.get_prior_precision(kLogRatio) / (factors.ratio * mean.ratio));
    const V shade_scale = profile.shade_skylight / sum_channels(factors.skylight);
    equations.joint.add_prior(
        kSkyScale, shade_scale,
        separation_gain *
            broadcast(profile.curves.shade_prior->weight * profile.options.shade_prior.regression_precision) /
            square(shade_scale));
    const V orientation_gain =
        broadcast(1) / (square(factors.ratio) *
                        compute_shift_confidence(equations.lit_samples, options.sufficient_lit_samples, options));
    equations.joint.add_ratio_prior(kShiftStep, kSunScale,
                                    mean.sin_shift * factors.cos_shift - mean.cos_shift * factors.sin_shift,
                                    orientation_gain * profile.get_prior_precision(kShift));
    equations.joint.add_ratio_prior(kTilt, kSunScale, mean.tan_tilt,
                                    orientation_gain * profile.get_prior_precision(kTanTilt));
}

/// Sets `updated.skylight` and `updated.sun_tint`. Their intensities come from the joint solution (`sky_scale` and
/// `updated.ratio`), and their chromaticities from the per-channel equations.
inline void solve_chromaticities(const PixelFactors& factors, FactorEquations& equations, V sky_scale,
                                 const PixelFitOptions& fit_options, PixelFactors& updated) {
    const FactorRegressionOptions& options = fit_options.regression;
    const V tint_precision = broadcast(options.tint_precision) /
                             compute_separation_confidence(equations.shadowed_samples, fit_options.observation_model);
    RgbVector sky;
    RgbVector sun;
    for (int c = 0; c < 3; ++c) {
        const V untinted_ratio = updated.ratio / (factors.ratio * factors.sun_tint[c]);
        equations.channels[c].add_ratio_prior(1, 0, untinted_ratio,
                                              tint_precision / square(untinted_ratio * sky_scale));
        const auto scales = equations.channels[c].solve();
        sky[c] = factors.skylight[c] * clamp_min(scales[0], options.min_channel_scale);
        sun[c] = factors.skylight[c] * factors.sun_tint[c] * clamp_min(scales[1], options.min_channel_scale);
    }
    for (int c = 0; c < 3; ++c) {
        updated.skylight[c] =
            clamp_min(sky[c] * sky_scale * sum_channels(factors.skylight) / sum_channels(sky), kMinImageIntensity);
        updated.sun_tint[c] =
            clamp(sun[c] * sum_channels(sky) / (sky[c] * sum_channels(sun)), options.min_tint, options.max_tint);
    }
}

/// Returns the precision of each parameter of `updated` from the data alone. `solved.joint` must have been solved.
inline ParameterVectors compute_data_precision(const FactorEquations& solved, const PixelProfile& profile,
                                               const PixelFactors& updated, V sky_scale) {
    using enum FactorEquations::Unknown;
    const FactorRegressionOptions& options = profile.options.regression;
    const V separation_confidence =
        compute_separation_confidence(solved.shadowed_samples, profile.options.observation_model);
    const V shift_confidence =
        compute_shift_confidence(solved.lit_samples, options.sufficient_reported_lit_samples, options);
    const V sun_squared = square(updated.ratio * sky_scale);
    ParameterVectors precision{};
    precision[kLogRatio] =
        separation_confidence * sun_squared / solved.joint.compute_variance(kSunScale, updated.ratio);
    precision[kShift] = shift_confidence * sun_squared / solved.joint.compute_variance(kShiftStep, broadcast(0));
    precision[kTanTilt] = shift_confidence * sun_squared / solved.joint.compute_variance(kTilt, broadcast(0));
    for (int k = 0; k < shared::kSkyTermCount; ++k) {
        precision[kFirstSkyTerm + k] = separation_confidence * square(sky_scale) /
                                       solved.joint.compute_variance(kFirstSkyWeight + k, updated.sky_terms[k]);
    }
    for (int parameter = 0; parameter < kParameterCount; ++parameter)
        precision[parameter] = clamp_min(precision[parameter] - profile.get_prior_precision(parameter), 0);
    precision[kLogSkylight] = hn::Min(precision[kLogRatio], broadcast(options.max_log_skylight_precision));
    return precision;
}

/// Takes one iteratively reweighted Gauss-Newton step from `factors`, shift included, on
///   sum_t cauchy(normalised squared residual(t) under the current labels) + prior energy.
/// Writes compute_data_precision's result to `precision` unless it is null.
inline PixelFactors update_factors(PixelProfile& profile, const PixelFactors& factors, BinStride stride = {},
                                   ParameterVectors* precision = nullptr) {
    using enum FactorEquations::Unknown;
    constexpr float kMinSunScale = 1e-6F;
    const FactorRegressionOptions& options = profile.options.regression;
    FactorEquations equations;
    add_data_terms(equations, profile, factors, stride);
    add_prior_terms(equations, profile, factors);
    const auto solution = equations.joint.solve();

    PixelFactors updated;
    const V sky_scale = clamp_min(solution[kSkyScale], options.min_skylight_scale);
    const V sun_scale = clamp_min(hn::Sqrt(square(solution[kSunScale]) + square(solution[kShiftStep])), kMinSunScale);
    for (int k = 0; k < shared::kSkyTermCount; ++k) {
        updated.sky_terms[k] =
            clamp(solution[kFirstSkyWeight + k] / sky_scale, -options.max_sky_term_weight, options.max_sky_term_weight);
    }
    updated.ratio = clamp(sun_scale / sky_scale, options.min_ratio, options.max_ratio);
    const V cos_step =
        hn::IfThenElse(sun_scale > broadcast(2 * kMinSunScale), solution[kSunScale] / sun_scale, broadcast(1));
    const V sin_step = solution[kShiftStep] / sun_scale;
    updated.cos_shift = factors.cos_shift * cos_step - factors.sin_shift * sin_step;
    updated.sin_shift = factors.sin_shift * cos_step + factors.cos_shift * sin_step;
    updated.tan_tilt = clamp(solution[kTilt] / sun_scale, -options.max_tan_tilt, options.max_tan_tilt);
    solve_chromaticities(factors, equations, sky_scale, profile.options, updated);
    if (precision != nullptr) *precision = compute_data_precision(equations, profile, updated, sky_scale);
    return updated;
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
