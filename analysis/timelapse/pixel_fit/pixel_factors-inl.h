// The factors of one vector of pixels and the illumination that they predict. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_PIXEL_FACTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_PIXEL_FACTORS_INL_H
#undef LUME_TIMELAPSE_PIXEL_FACTORS_INL_H
#else
#define LUME_TIMELAPSE_PIXEL_FACTORS_INL_H
#endif

#include <array>
#include <cmath>

#include "analysis/timelapse/pixel_fit/simd_vector-inl.h"
#include "analysis/timelapse/pixel_fit/tile_fit.h"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// Lower bound of the skylight and sunlight images, which the solvers divide by.
inline constexpr float kMinImageIntensity = 1e-5F;

/// The unknowns of one vector of pixels. The sunlight image is skylight * ratio * sun_tint.
struct PixelFactors {
    RgbVector skylight;
    /// Chromaticity of the sunlight relative to the skylight; near 1.
    RgbVector sun_tint;
    std::array<V, shared::kSkyTermCount> sky_terms;
    V ratio, cos_shift, sin_shift, tan_tilt;
};

/// One vector per PixelParameter.
using ParameterVectors = std::array<V, kParameterCount>;

/// Returns sin(shift - curves.centre_hour_angle).
HWY_INLINE V compute_centred_shift_sine(const PixelFactors& factors, const IlluminationCurves& curves) {
    return factors.sin_shift * broadcast(std::cos(curves.centre_hour_angle)) -
           factors.cos_shift * broadcast(std::sin(curves.centre_hour_angle));
}

/// Returns the part of a sky term's weight that the shift predicts. PixelParameters hold only the remainder.
HWY_INLINE V compute_orientation_weight(const PixelFactors& factors, const IlluminationCurves& curves, int term) {
    return broadcast(curves.orientation_weights[term]) * compute_centred_shift_sine(factors, curves);
}

/// Converts `get_parameters(slot)` to factors for the pixels from `first_slot` on. The skylight is left at 0.
template <typename GetParameters>
PixelFactors gather_factors(int first_slot, const IlluminationCurves& curves, GetParameters get_parameters) {
    const auto gather_parameter = [&](int index) -> V {
        return gather(first_slot, [&](int slot) { return get_parameters(slot)[index]; });
    };
    const V shift = gather_parameter(kShift);
    const V log_ratio = gather_parameter(kLogRatio);
    PixelFactors factors{};
    factors.ratio = hn::Exp(FloatTag(), log_ratio);
    factors.cos_shift = hn::Cos(FloatTag(), shift);
    factors.sin_shift = hn::Sin(FloatTag(), shift);
    factors.tan_tilt = gather_parameter(kTanTilt);
    factors.sun_tint = {broadcast(1), broadcast(1), broadcast(1)};
    for (int k = 0; k < shared::kSkyTermCount; ++k)
        factors.sky_terms[k] = gather_parameter(kFirstSkyTerm + k) + compute_orientation_weight(factors, curves, k);
    return factors;
}

HWY_INLINE V compute_log_skylight(const PixelFactors& factors) {
    return hn::Log(FloatTag(), sum_channels(factors.skylight) * broadcast(1.0F / 3));
}

/// The inverse of gather_factors.
inline ParameterVectors convert_to_parameters(const PixelFactors& factors, const IlluminationCurves& curves) {
    ParameterVectors vectors{};
    const V centred_cosine = factors.cos_shift * broadcast(std::cos(curves.centre_hour_angle)) +
                             factors.sin_shift * broadcast(std::sin(curves.centre_hour_angle));
    vectors[kShift] =
        broadcast(curves.centre_hour_angle) +
        hn::CopySign(hn::Acos(FloatTag(), clamp(centred_cosine, -1, 1)), compute_centred_shift_sine(factors, curves));
    vectors[kLogRatio] = hn::Log(FloatTag(), factors.ratio);
    vectors[kTanTilt] = factors.tan_tilt;
    vectors[kLogSkylight] = compute_log_skylight(factors);
    for (int k = 0; k < shared::kSkyTermCount; ++k)
        vectors[kFirstSkyTerm + k] = factors.sky_terms[k] - compute_orientation_weight(factors, curves, k);
    return vectors;
}

/// The model in one bin for a skylight image of 1, before the clamps at 0.
struct ModelLighting {
    /// The sky curve plus the weighted sky terms.
    RgbVector ambient;
    /// B(cos(hour angle - shift)) cos(declination), and its derivative with respect to the shift.
    V lobe, lobe_derivative;
    /// lobe + tan_tilt sin(declination); negative where the surface faces away from the sun.
    V shading;
};

/// The vector form of shared::compute_reflected_skylight and shared::compute_sun_shading, with the derivative that
/// Gauss-Newton needs.
HWY_INLINE ModelLighting predict_lighting(const PixelFactors& factors, const BinIllumination& light,
                                          const SunAngles& sun, const SunLobe& lobe) {
    ModelLighting lighting;
    for (int c = 0; c < 3; ++c) {
        lighting.ambient[c] = broadcast(light.sky[c]);
        for (int k = 0; k < shared::kSkyTermCount; ++k)
            lighting.ambient[c] += factors.sky_terms[k] * broadcast(light.terms[k][c]);
    }
    const V cosine = broadcast(sun.cos_hour) * factors.cos_shift + broadcast(sun.sin_hour) * factors.sin_shift;
    const V sine = broadcast(sun.sin_hour) * factors.cos_shift - broadcast(sun.cos_hour) * factors.sin_shift;
    const V clamped_cosine = clamp_min(cosine, 0);
    const V scale = broadcast(sun.cos_declination);
    lighting.lobe =
        scale * (cosine + broadcast(lobe.offset) +
                 square(clamped_cosine) * (broadcast(lobe.quadratic) + broadcast(lobe.cubic) * clamped_cosine));
    lighting.lobe_derivative =
        scale * sine *
        (broadcast(1) + clamped_cosine * (broadcast(2 * lobe.quadratic) + broadcast(3 * lobe.cubic) * clamped_cosine));
    lighting.shading = lighting.lobe + factors.tan_tilt * broadcast(sun.sin_declination);
    return lighting;
}

/// Returns the confidence, from near 0 to 1, in the separation of skylight from sunlight for a pixel that is shadowed
/// in `shadowed_samples` independent samples.
HWY_INLINE V compute_separation_confidence(V shadowed_samples, const ObservationModelOptions& model) {
    return square(clamp(shadowed_samples * broadcast(model.separation_confidence_per_sample),
                        model.min_separation_confidence, 1));
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
