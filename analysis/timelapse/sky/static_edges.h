#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>

#include "engine/core/image.h"

namespace lume::timelapse {

/// The logarithm of each sRGB channel, after a small offset.
using LogColourImage = Image<glm::vec3>;

/// An edge's prominence is its gradient minus the larger of the gradients on its two sides, in log colour per pixel.
/// It is 0 in a smooth gradient, however steep, and small at the diffuse edge of a cloud.
struct StaticEdgeOptions {
    /// A side's gradient is the smallest within this distance of the edge, in pixels.
    int side_radius_pixels = 2;
    /// The noise floor is `noise_gain` times the `noise_quantile` of the mean image's prominence in the sky, which
    /// measures fixed-pattern noise and banding. It is clamped to the range below.
    float noise_gain = 1;
    double noise_quantile = 0.95;
    float min_noise_floor = 0.001F;
    float max_noise_floor = 0.004F;
    /// This multiple of the prominence's standard deviation over time is added to the noise floor.
    float variation_weight = 0.25F;
    /// The noise floor of measure_outline_consistency, which only sharp edges exceed.
    float outline_noise_floor = 0.012F;
};

/// Measures how consistently `frames` share each edge of `mean`, their mean. Edges are the maxima of its gradient, one
/// pixel wide, and the result is 0 elsewhere. On an edge it is
///
///     mean over frames of x / (|x| + noise floor),
///
/// where x is the frame's prominence along the colour direction of the mean gradient. That is near 0 for noise and for
/// moving clouds, and saturates at 1, so that a hazy ridge counts almost as much as a dark roof. `sky_seeds` is
/// non-zero where the noise floor is measured.
[[nodiscard]] Image<float> measure_edge_consistency(std::span<const LogColourImage> frames, const LogColourImage& mean,
                                                    const Image<std::uint8_t>& sky_seeds,
                                                    const StaticEdgeOptions& options);

/// The same measure for the gradient's magnitude, whatever its sign and colour. It finds the outline of a pale surface
/// that is brighter than the sky in sunlight and darker in shadow, which cancels in the mean image.
[[nodiscard]] Image<float> measure_outline_consistency(std::span<const LogColourImage> frames,
                                                       const StaticEdgeOptions& options);

}  // namespace lume::timelapse
