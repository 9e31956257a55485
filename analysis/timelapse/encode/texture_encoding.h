#pragma once

#include <cstddef>
#include <cstdint>

#include "analysis/timelapse/pixel_fit/weight_fit.h"

namespace lume::timelapse {

/// A dead zone is in quantisation steps: a value that close to the plane codec's prediction is replaced by the
/// prediction, which costs almost no bits. Sample counts are primes, to avoid aliasing with the rows.
struct TextureEncodingOptions {
    /// A texture's range is its headroom times this quantile of about this many pixels.
    double range_quantile = 0.9998;
    std::size_t range_sample_count = 50021;
    float colour_headroom = 1.2F;
    float term_headroom = 1.5F;

    /// Dead zones of green, of red and blue relative to green, of the term weights, and of shift and tilt.
    float green_dead_zone = 0.6F;
    float chroma_dead_zone = 0.8F;
    float term_dead_zone = 0.65F;
    float orientation_dead_zone = 0.7F;

    /// The white point is the daylight mean of the sky curve plus this times the sun curve.
    float white_point_sun_weight = 0.7F;
    /// The median skylight is taken over about this many pixels, of those whose green exceeds `min_skylight`.
    std::size_t skylight_sample_count = 4999;
    float min_skylight = 1e-4F;
    /// Used in place of that median when no pixel qualifies.
    float default_skylight = 0.1F;

    /// One quantisation step of a term's weight changes the displayed image by about this many 8-bit codes, in the bin
    /// at this quantile of the term's strength.
    float term_step_codes = 2;
    double term_strength_quantile = 0.9;
    /// 8-bit codes per unit of display-weighted linear light.
    float codes_per_display_unit = 130;
    /// Limit on the number of quantisation steps on each side of a zero term weight.
    float max_term_step_count = 4000;

    /// Quantisation steps in 16-bit codes, 65535 to a revolution. They are small since NPR styles amplify them.
    int shift_step_codes = 64;
    int tilt_step_codes = 160;
};

/// Quantises the per-pixel factors into the textures of `scene`, each as coarsely as is invisible, and samples the sun
/// lobe. The textures have fixed ranges, so the scale of each is multiplied into its curve in `curves`.
void encode_textures(const Image<PixelWeights>& weights, const Image<PixelParameters>& parameters,
                     const Image<std::uint8_t>& sky_mask, IlluminationCurves& curves, scene::TimelapseScene& scene,
                     const TextureEncodingOptions& options = {});

}  // namespace lume::timelapse
