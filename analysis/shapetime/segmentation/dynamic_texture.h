#pragma once

#include <span>

#include "analysis/shapetime/linear_ramp.h"
#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// "Texture" is the high-pass filtered green channel. Radii are in pixels at `analysis_scale`.
struct DynamicTextureOptions {
    /// The resolution of the analysis, relative to the frames'.
    double analysis_scale = 0.5;
    int high_pass_radius_px = 2;
    /// Texture magnitudes are averaged over a radius of `min_window_radius_px` + height / `window_radius_divisor`.
    int min_window_radius_px = 2;
    int window_radius_divisor = 100;
    /// Scales texture magnitudes before they are rounded to 8 bits.
    double magnitude_gain = 4;
    /// For successive textures a and b, the change ratio is (|a - b| - `noise_weight` * noise sigma) / (|a + b| +
    /// `magnitude_offset`), in scaled magnitudes.
    float noise_weight = 2;
    int magnitude_offset = 4;
    /// The probability that the texture has changed, from the change ratio.
    LinearRamp texture_change{0.2F, 0.5F};
    /// Successive disparities belong to one surface if they differ by less than the image width divided by this.
    float same_surface_divisor = 100;
    /// The weight of the result, from its mean over the image (0 to 1). A small area is a stationary body or noise in a
    /// shadow, which the appearance model classifies better.
    LinearRamp coverage{0.15F, 0.22F};
    /// The gain on the result at full weight.
    float output_gain = 2;
};

/// Returns up to 255 where a large surface keeps its depth while its texture changes between all successive `frames`,
/// as water and cloth do. A moving shadow leaves the texture unchanged. `noise_sigma` is in colour codes.
[[nodiscard]] Mask detect_dynamic_texture(std::span<const RgbdFrame> frames, float noise_sigma,
                                          const DynamicTextureOptions& options);

}  // namespace lume::shapetime
