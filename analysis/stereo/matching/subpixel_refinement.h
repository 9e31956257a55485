#pragma once

#include <cstdint>

#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

struct SubpixelOptions {
    /// The band-pass filter subtracts the mean of a box with this radius from the luma.
    int band_pass_radius_px = 2;
    /// A pixel's weight is 1 / (`noise_variance` + g^2 + `residual_weight` * r^2), in squared 8-bit steps. The gradient
    /// g keeps any pixel from outweighing the input disparity, and the residual r downweights poor matches.
    float noise_variance = 16;
    float residual_weight = 2;
    /// The fraction of the Gauss-Newton step that is taken.
    float step_fraction = 0.7F;
    /// The recursive filter's feedback between neighbours is `feedback` * max(0, 1 - `discontinuity_falloff` * e^2),
    /// where e is their disparity difference in pixels.
    float feedback = 0.7F;
    float discontinuity_falloff = 2;
};

/// Removes the bias toward integer disparities (pixel locking) that any search over levels has. It takes one
/// Gauss-Newton step on the band-passed images (Lucas & Kanade 1981), which at each pixel p minimises
///
///     E(d) = sum_q k(p, q) * ((d - d_q)^2 + w_q * (step_fraction * r_q - g_q * (d - d_q))^2),
///
/// where d_q is the input `disparity`, r_q the photometric residual, g_q the matched intensity's derivative by
/// disparity, and k an edge-aware window that stays on one surface. w_q is 0 where `consistency_mask` is 0.
void refine_disparity(Image<float>& disparity, const StereoPair& images, analysis::Eye eye,
                      const Image<std::uint8_t>& consistency_mask, const SubpixelOptions& options);

}  // namespace lume::stereo
