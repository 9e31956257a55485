// The appearance profiles of one vector of pixels and their model-free statistics. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_PIXEL_PROFILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_PIXEL_PROFILE_INL_H
#undef LUME_TIMELAPSE_PIXEL_PROFILE_INL_H
#else
#define LUME_TIMELAPSE_PIXEL_PROFILE_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/timelapse/pixel_fit/pixel_factors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// Added to the sky curve before dividing by it.
inline constexpr float kSkyEpsilon = 1e-5F;

/// One time bin of a profile, with the solver's state for it.
struct ProfileSample {
    /// Linear RGB.
    RgbVector colour;
    /// Inverse variance of each channel, times the bin's daylight weight.
    RgbVector precision;
    /// colour / sky curve, summed over the channels: the skylight that would explain the bin without sun.
    V normalised_intensity;
    /// The negated unary cost of the label "lit": positive for sun, negative for shadow, and about 0.5 at most.
    V evidence;
    /// The part of `evidence` that comes from intensity jumps to the adjacent bins.
    V jump_evidence;
    /// The label: 1 for lit, 0 for shadowed.
    V lit;
    /// Normalised squared residuals under each label.
    V shadow_residual, lit_residual;
    /// Least-squares estimate of the visible fraction of the sun, unclamped, and the confidence in it from 0 to 1.
    V sun_fraction, confidence;

    /// Returns the normalised squared residual under the current label.
    [[nodiscard]] HWY_INLINE V get_residual() const { return shadow_residual + lit * (lit_residual - shadow_residual); }
};

/// The working state of the per-pixel alternation. load_profile refills it for each vector of pixels in a tile.
struct PixelProfile {
    PixelProfile(const IlluminationCurves& tile_curves, const ParameterPrior& tile_prior,
                 const PixelFitOptions& fit_options)
        : curves(tile_curves),
          prior(tile_prior),
          options(fit_options),
          sun_angles(tile_curves.compute_sun_angles()),
          bin_count(static_cast<int>(tile_curves.bins.size())),
          daylight_bin_count(tile_curves.count_daylight_bins()),
          bin_weight(compute_bin_weight(daylight_bin_count, fit_options.observation_model)),
          samples(bin_count) {}

    HWY_INLINE ProfileSample& operator[](int bin) { return samples[bin]; }
    HWY_INLINE ProfileSample& get_clamped(int bin) { return samples[std::clamp(bin, 0, bin_count - 1)]; }
    [[nodiscard]] HWY_INLINE V get_prior_precision(int parameter) const {
        return broadcast(prior.precision[parameter]);
    }

    /// Returns the prior mean of a sky term's weight for a surface with the shift of `factors`.
    [[nodiscard]] V compute_prior_sky_term(const PixelFactors& factors, int term) const {
        return prior_mean.sky_terms[term] + compute_orientation_weight(factors, curves, term) -
               compute_orientation_weight(prior_mean, curves, term);
    }

    /// The prior mean, except that its skylight comes from estimate_skylight and the shade prior.
    PixelFactors prior_mean{};
    V prior_log_skylight{};
    /// From the shade prior: the skylight summed over the channels, the lit probability less one half, and the prior's
    /// weight times the probability that no shadow edge crosses the pixel.
    V shade_skylight{}, shade_evidence{}, uncrossed_weight{};
    /// Mean relative amplitude of the bin-to-bin oscillation of the intensity.
    V flicker{};
    const IlluminationCurves& curves;
    const ParameterPrior& prior;
    const PixelFitOptions& options;
    std::vector<SunAngles> sun_angles;
    int bin_count;
    float daylight_bin_count;
    /// Independent samples per bin.
    float bin_weight;
    AlignedArray<ProfileSample> samples;
};

/// Sets `flicker` and each bin's `jump_evidence`. Whatever the factors are, an upward jump in intensity indicates that
/// the earlier bin is shadowed and the later bin is lit.
inline void compute_jump_evidence(PixelProfile& profile) {
    const ProfileAnalysisOptions options = profile.options.profile;
    V flicker_sum = broadcast(0);
    V previous_step = profile[0].jump_evidence = broadcast(0);
    for (int bin = 1; bin < profile.bin_count; ++bin) {
        const BinIllumination& light = profile.curves.bins[bin];
        const V previous = profile[bin - 1].normalised_intensity;
        const V current = profile[bin].normalised_intensity;
        const V step = (current - previous) /
                       (current + previous +
                        broadcast(2 * profile.curves.sensor_noise / (average_channels(light.sky) + kSkyEpsilon)));
        // A gap in the footage and a cloud over the sun also cause jumps, so both discount the step.
        const SunAngles& previous_sun = profile.sun_angles[bin - 1];
        const bool follows_gap = profile.sun_angles[bin].compute_cosine(
                                     {previous_sun.cos_hour, previous_sun.sin_hour, 0}) < options.gap_cosine;
        const float previous_ratio = profile.curves.bins[bin - 1].get_sun_to_sky_ratio();
        const float ratio_change = std::abs(light.get_sun_to_sky_ratio() - previous_ratio) /
                                   (light.get_sun_to_sky_ratio() + previous_ratio + 1);
        profile[bin].jump_evidence =
            step * broadcast(follows_gap ? 0 : std::max(1 - options.cloud_discount * ratio_change, 0.0F));
        // Only a step that reverses the previous one counts as flicker; shadow edges and ramps do not.
        flicker_sum +=
            hn::Sqrt(clamp(hn::Neg(step * previous_step), 0, options.max_flicker_step * options.max_flicker_step)) *
            broadcast(light.daylight_weight);
        previous_step = step;
    }
    profile.flicker = flicker_sum * broadcast(2 / profile.daylight_bin_count);
    for (int bin = 1; bin < profile.bin_count; ++bin) {
        const V step = profile[bin].jump_evidence;
        const V magnitude =
            clamp(hn::Abs(step) - broadcast(options.min_jump_step) - profile.flicker, 0, options.jump_step_range);
        profile[bin].jump_evidence = hn::CopySign(magnitude * broadcast(options.jump_evidence_gain), step);
        profile[bin - 1].jump_evidence -= profile[bin].jump_evidence;
    }
}

/// Returns an initial skylight image: the iterated mean of the sky-normalised bins below the previous mean.
inline RgbVector estimate_skylight(PixelProfile& profile) {
    constexpr float kNoThreshold = 1e9F;
    constexpr float kWeightEpsilon = 1e-6F;
    const ProfileAnalysisOptions& options = profile.options.profile;
    RgbVector skylight{};
    V threshold = broadcast(kNoThreshold);
    for (int iteration = 0; iteration < options.skylight_iteration_count; ++iteration) {
        RgbVector sum{broadcast(0), broadcast(0), broadcast(0)};
        V weight_sum = broadcast(kWeightEpsilon);
        for (int bin = 0; bin < profile.bin_count; ++bin) {
            const BinIllumination& light = profile.curves.bins[bin];
            const V weight = is_greater(threshold, profile[bin].normalised_intensity) *
                             broadcast(light.daylight_weight * light.daylight_weight *
                                       (light.is_sunny ? 1 : options.sunless_weight));
            for (int c = 0; c < 3; ++c)
                sum[c] += weight * profile[bin].colour[c] * broadcast(1 / (light.sky[c] + kSkyEpsilon));
            weight_sum += weight;
        }
        for (int c = 0; c < 3; ++c) skylight[c] = clamp_min(sum[c] / weight_sum, kMinImageIntensity);
        threshold = broadcast(options.skylight_trim_factor) * sum_channels(skylight);
    }
    return skylight;
}

/// Reads the shade prior of the pixels from `first_slot` on, and blends its skylight into `prior_mean`.
inline void load_shade_prior(PixelProfile& profile, const Tile& tile, int first_slot) {
    const ShadePrior& prior = *profile.curves.shade_prior;
    const auto gather_estimates = [&](auto get_value) {
        return gather(first_slot, [&](int slot) {
            return get_value(prior.weight > 0 && tile.pixels[slot] != Tile::kNoPixel ? prior.pixels[tile.pixels[slot]]
                                                                                     : ShadeEstimate{});
        });
    };
    RgbVector skylight;
    for (int c = 0; c < 3; ++c) {
        skylight[c] = clamp_min(gather_estimates([&](const ShadeEstimate& pixel) { return pixel.skylight[c]; }),
                                kMinImageIntensity);
        profile.prior_mean.skylight[c] += broadcast(prior.weight) * (skylight[c] - profile.prior_mean.skylight[c]);
    }
    profile.shade_skylight = sum_channels(skylight);
    profile.shade_evidence = gather_estimates([](const ShadeEstimate& pixel) { return pixel.lit_probability - 0.5F; });
    profile.uncrossed_weight =
        gather_estimates([&](const ShadeEstimate& pixel) { return prior.weight * (1 - pixel.crossing_probability); });
}

/// Fills `profile` with the kLanes pixels of a tile from `first_slot` on.
inline void load_profile(PixelProfile& profile, const Tile& tile, const TileProfiles& tile_profiles, int first_slot) {
    const IlluminationCurves& curves = profile.curves;
    const ObservationModelOptions model = profile.options.observation_model;
    const ProfileAnalysisOptions options = profile.options.profile;
    const float* srgb_table = get_srgb_to_linear_table().data();
    const V noise_variance = broadcast(curves.sensor_noise * curves.sensor_noise);
    for (int bin = 0; bin < profile.bin_count; ++bin) {
        ProfileSample& sample = profile[bin];
        sample.colour = load_linear_colour(tile_profiles, bin, first_slot, srgb_table);
        sample.normalised_intensity = broadcast(0);
        const V coupled_intensity = sum_channels(sample.colour) * broadcast(options.channel_coupling / 3);
        for (int c = 0; c < 3; ++c) {
            const V intensity = broadcast(1 - options.channel_coupling) * sample.colour[c] + coupled_intensity;
            const V variance = square(broadcast(model.relative_model_error) * intensity) +
                               noise_variance * (intensity + broadcast(model.noise_floor));
            sample.precision[c] = hn::IfThenElse(sample.colour[c] > broadcast(kClippingThreshold),
                                                 broadcast(options.clipped_weight), broadcast(1)) *
                                  broadcast(curves.bins[bin].daylight_weight) / variance;
            sample.normalised_intensity += sample.colour[c] * broadcast(1 / (curves.bins[bin].sky[c] + kSkyEpsilon));
        }
    }
    profile.prior_mean = gather_factors(first_slot, curves,
                                        [&](int slot) -> const PixelParameters& { return profile.prior.mean[slot]; });
    profile.prior_mean.skylight = estimate_skylight(profile);
    profile.prior_log_skylight = gather(first_slot, [&](int slot) { return profile.prior.mean[slot][kLogSkylight]; });
    load_shade_prior(profile, tile, first_slot);
    compute_jump_evidence(profile);
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
