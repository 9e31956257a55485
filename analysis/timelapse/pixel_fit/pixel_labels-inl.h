// Shadow labels of one vector of pixels for fixed factors, and the energy of a solution. Compiled once per instruction
// set.
#if defined(LUME_TIMELAPSE_PIXEL_LABELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_PIXEL_LABELS_INL_H
#undef LUME_TIMELAPSE_PIXEL_LABELS_INL_H
#else
#define LUME_TIMELAPSE_PIXEL_LABELS_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/timelapse/pixel_fit/pixel_profile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// Returns the cost, in evidence, of a change of label. It grows with the bin count and with the pixel's flicker.
HWY_INLINE V compute_transition_cost(const PixelProfile& profile) {
    const TransitionCostOptions& options = profile.options.transition_cost;
    const float bin_count = std::clamp(profile.daylight_bin_count, options.min_bin_count, options.max_bin_count);
    return broadcast(options.base_cost *
                     std::pow(bin_count / options.reference_bin_count, options.bin_count_exponent)) *
           hn::Min(broadcast(1) + square(profile.flicker * broadcast(1 / options.reference_flicker)),
                   broadcast(options.max_flicker_factor));
}

/// Sets the labels S that minimise -sum_t S(t) evidence(t) + transition_cost sum_t |S(t) - S(t - 1)|.
/// It overwrites each bin's evidence with the difference between the two states' accumulated costs.
inline void run_viterbi(PixelProfile& profile, V transition_cost) {
    V cost_difference = broadcast(0);
    for (int bin = 0; bin < profile.bin_count; ++bin) {
        cost_difference = profile[bin].evidence +=
            hn::Min(hn::Max(cost_difference, hn::Neg(transition_cost)), transition_cost);
    }
    V lit = is_greater(cost_difference, broadcast(0));
    for (int bin = profile.bin_count - 1; bin >= 0; --bin) {
        ProfileSample& sample = profile[bin];
        sample.lit = lit =
            hn::IfThenElse(hn::Abs(sample.evidence) > transition_cost, is_greater(sample.evidence, broadcast(0)), lit);
    }
}

enum class InitialLabels { kLitWhereBright, kAlwaysLit, kNeverLit };

/// Returns the highest normalised intensity that two consecutive bins in [first_bin, end_bin) both reach in sunshine.
/// A single bright bin may be a transient occluder.
inline V find_peak_intensity(PixelProfile& profile, int first_bin, int end_bin) {
    V peak = broadcast(0);
    for (int bin = first_bin + 1; bin < end_bin; ++bin) {
        if (profile.curves.bins[bin].is_sunny)
            peak = hn::Max(peak, hn::Min(profile[bin - 1].normalised_intensity, profile[bin].normalised_intensity));
    }
    return peak;
}

/// Labels the profile without fitted factors, and zeroes its residuals.
inline void initialise_labels(PixelProfile& profile, InitialLabels labels) {
    const InitialLabelOptions options = profile.options.initial_labels;
    const V skylight = sum_channels(profile.prior_mean.skylight);
    for (int first_bin = 0, end_bin = 0; first_bin < profile.bin_count; first_bin = end_bin) {
        end_bin = profile.curves.find_season_end(first_bin, options.season_tolerance_degrees);
        // Interreflection from a sunlit wall also exceeds the skylight, but by far less than the season's direct sun.
        const V max_interreflection =
            (find_peak_intensity(profile, first_bin, end_bin) - skylight) * broadcast(options.min_peak_fraction);
        for (int bin = first_bin; bin < end_bin; ++bin) {
            ProfileSample& sample = profile[bin];
            const BinIllumination& light = profile.curves.bins[bin];
            const float relative_excess = std::clamp(options.min_sunlight_fraction * light.get_sun_to_sky_ratio(),
                                                     options.min_relative_excess, options.max_relative_excess);
            const V is_bright = is_greater(sample.normalised_intensity - skylight,
                                           hn::Max(max_interreflection, skylight * broadcast(relative_excess)));
            sample.evidence =
                !light.is_sunny || labels == InitialLabels::kNeverLit ? broadcast(-1)
                : labels == InitialLabels::kAlwaysLit
                    ? broadcast(1)
                    : broadcast(options.brightness_evidence) * (is_bright - broadcast(0.5F)) + sample.jump_evidence;
            sample.shadow_residual = sample.lit_residual = broadcast(0);
        }
    }
    run_viterbi(profile, compute_transition_cost(profile));
}

/// Returns 1 where the sunlight is too weak to distinguish from shadow, as through haze, and 0 where it is strong.
/// Hazy surfaces are biased toward the label "lit".
HWY_INLINE V compute_haze_factor(const PixelFactors& factors, const UnaryCostOptions& options) {
    return clamp(broadcast(options.haze_intercept) - broadcast(options.haze_slope) * factors.ratio, 0, 1);
}

/// Sets each bin's evidence, residuals, sun fraction and confidence for `factors`.
inline void compute_unary_costs(PixelProfile& profile, const PixelFactors& factors) {
    constexpr float kSignalEpsilon = 1e-6F;
    const UnaryCostOptions options = profile.options.unary_cost;
    const V haze_evidence = broadcast(options.haze_evidence * (1 - profile.curves.shade_prior->weight)) *
                            compute_haze_factor(factors, options);
    const V prior_fraction = profile.uncrossed_weight * broadcast(profile.options.shade_prior.evidence_fraction);
    for (int bin = 0; bin < profile.bin_count; ++bin) {
        ProfileSample& sample = profile[bin];
        const BinIllumination& light = profile.curves.bins[bin];
        const ModelLighting lighting = predict_lighting(factors, light, profile.sun_angles[bin], profile.curves.lobe);
        const V sun_scale = factors.ratio * clamp_min(lighting.shading, options.min_shading);
        // Precision-weighted dot products of the predicted sunlight with the excess over skylight, and with itself.
        V correlation = broadcast(0);
        V signal = broadcast(kSignalEpsilon);
        sample.shadow_residual = broadcast(0);
        for (int c = 0; c < 3; ++c) {
            const V sunlight = factors.skylight[c] * factors.sun_tint[c] * sun_scale * broadcast(light.sun[c]);
            const V excess = sample.colour[c] - factors.skylight[c] * lighting.ambient[c];
            correlation += sample.precision[c] * sunlight * excess;
            signal += sample.precision[c] * sunlight * sunlight;
            sample.shadow_residual += sample.precision[c] * excess * excess;
        }
        sample.lit_residual = clamp_min(sample.shadow_residual - correlation - correlation + signal, 0);
        sample.sun_fraction = correlation / signal;
        // A colour that no sun fraction explains, such as a transient occluder's, is not evidence for either label.
        const V fraction = clamp(sample.sun_fraction, 0, 2);
        const V outlier_residual =
            clamp_min(sample.shadow_residual - fraction * (correlation + correlation - fraction * signal), 0);
        sample.confidence =
            signal / (signal + broadcast(options.half_confidence_signal) +
                      outlier_residual * (broadcast(1) + broadcast(options.outlier_signal_gain) * signal));
        const V brightness_term = sample.confidence * (clamp(sample.sun_fraction, 0, 1) - broadcast(0.5F));
        const V orientation_term =
            clamp(lighting.shading * broadcast(options.backface_evidence_gain), -options.max_backface_evidence, 0) +
            haze_evidence * clamp(lighting.shading * broadcast(options.haze_shading_gain), 0, 1);
        const V jump_term = sample.jump_evidence * broadcast(options.jump_outlier_threshold) /
                            (broadcast(options.jump_outlier_threshold) + outlier_residual);
        const V evidence = brightness_term + orientation_term + jump_term;
        sample.evidence =
            light.is_sunny ? evidence + prior_fraction * (profile.shade_evidence - evidence) : broadcast(-1);
    }
}

struct PixelEnergy {
    /// -2 log probability of the factors and the labels, up to a constant.
    V total;
    /// Mean of the normalised squared residual under the better label, truncated at the outlier threshold.
    V mean_squared_residual;
};

inline V compute_prior_energy(const PixelProfile& profile, const PixelFactors& factors) {
    const PixelEnergyOptions& options = profile.options.energy;
    const PixelFactors& mean = profile.prior_mean;
    V energy = profile.get_prior_precision(kLogSkylight) *
               square(clamp(compute_log_skylight(factors) - profile.prior_log_skylight,
                            options.min_log_skylight_deviation, options.max_log_skylight_deviation));
    energy += profile.get_prior_precision(kLogRatio) * square(hn::Log(FloatTag(), factors.ratio / mean.ratio));
    energy += broadcast(profile.curves.shade_prior->weight * profile.options.shade_prior.energy_precision) *
              square(hn::Log(FloatTag(), sum_channels(factors.skylight) / profile.shade_skylight));
    // 2 (1 - cos(d)) is the periodic form of d^2.
    energy += profile.get_prior_precision(kShift) * broadcast(2) *
              (broadcast(1) - factors.cos_shift * mean.cos_shift - factors.sin_shift * mean.sin_shift);
    energy += profile.get_prior_precision(kTanTilt) * square(factors.tan_tilt - mean.tan_tilt);
    for (int k = 0; k < shared::kSkyTermCount; ++k) {
        energy += profile.get_prior_precision(kFirstSkyTerm + k) *
                  square(factors.sky_terms[k] - profile.compute_prior_sky_term(factors, k));
    }
    return energy;
}

/// Returns the energy E of fit_tile for the current labels. Call compute_unary_costs with the same `factors` first.
inline PixelEnergy compute_energy(PixelProfile& profile, const PixelFactors& factors) {
    const PixelEnergyOptions& options = profile.options.energy;
    const std::vector<BinIllumination>& lights = profile.curves.bins;
    const V inverse_huber_threshold = broadcast(1 / options.huber_threshold);
    const V outlier_threshold = broadcast(profile.options.observation_model.outlier_threshold);
    V huber_sum = broadcast(0);
    V residual_sum = broadcast(0);
    V transition_energy = broadcast(0);
    V shadowed_bin_count = broadcast(0);
    // From 0 for a profile with an abrupt, confident transition to 1 for a profile with none.
    V transitionless = broadcast(1);
    float sunless_samples = 0;
    for (int bin = 0; bin < profile.bin_count; ++bin) {
        const ProfileSample& sample = profile[bin];
        huber_sum += hn::Sqrt(broadcast(1) + sample.get_residual() * inverse_huber_threshold) - broadcast(1);
        residual_sum += hn::Min(hn::Min(sample.shadow_residual, sample.lit_residual), outlier_threshold);
        if (!lights[bin].is_sunny) {
            sunless_samples += lights[bin].daylight_weight * profile.bin_weight;
            continue;
        }
        shadowed_bin_count += broadcast(1) - sample.lit;
        if (bin == 0 || !lights[bin - 1].is_sunny) continue;
        const ProfileSample& previous = profile[bin - 1];
        const V jump = hn::Abs(profile.get_clamped(bin + 1).sun_fraction - profile.get_clamped(bin - 2).sun_fraction);
        const V gradual = clamp(broadcast(options.gradual_intercept) - broadcast(options.gradual_slope) * jump, 0, 1) *
                          hn::Min(sample.confidence, previous.confidence);
        const V is_transition = hn::Abs(sample.lit - previous.lit);
        transition_energy += is_transition * (broadcast(1) + broadcast(options.gradual_transition_energy) * gradual);
        transitionless =
            hn::Min(transitionless, broadcast(1) - is_transition * (broadcast(1) - gradual) * sample.confidence);
    }
    // Without a transition, both labels may fit equally well, and all-day shadow is the less probable. Daylight bins
    // without sun resolve the ambiguity, so they cancel this bias.
    const V shadow_bias =
        broadcast(options.shadow_energy) +
        transitionless * broadcast(options.transitionless_shadow_energy *
                                   std::max(1 - sunless_samples / options.sufficient_sunless_samples, 0.0F));
    // The shade prior replaces the bias by an estimate for each pixel.
    const V shadow_energy =
        broadcast(1 - profile.curves.shade_prior->weight) * shadow_bias *
            (broadcast(1) +
             broadcast(options.haze_shadow_gain) * compute_haze_factor(factors, profile.options.unary_cost)) +
        broadcast(profile.options.shade_prior.label_energy) * profile.uncrossed_weight * profile.shade_evidence;
    const V inverse_bin_count = broadcast(1 / profile.daylight_bin_count);
    return {
        huber_sum * broadcast(2 * options.huber_threshold * profile.bin_weight) +
            transition_energy * broadcast(std::min(1.0F, options.transition_bin_count / profile.daylight_bin_count)) +
            shadowed_bin_count * inverse_bin_count * shadow_energy + compute_prior_energy(profile, factors),
        residual_sum * inverse_bin_count};
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
