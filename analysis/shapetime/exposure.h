#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// A "sample" is the sum of the codes of two adjacent blocks, so it lies between 0 and 510.
struct ExposureOptions {
    /// Images are compared as means of square blocks of this side, which suppresses noise.
    int block_size_px = 8;
    /// Samples outside this range are dominated by noise or clipped, and are ignored.
    int min_sample_value = 50;
    int max_sample_value = 470;
    /// With fewer usable samples, an image is assumed to match the reference.
    std::size_t min_sample_count = 30;
    /// The mode is the centre of the densest 1 / `mode_window_divisor` of the ratios. The static background forms that
    /// cluster even when most of the image moves.
    std::size_t mode_window_divisor = 3;
    /// Bounds on the gain.
    float min_gain = 0.5F;
    float max_gain = 2;
};

/// Returns, for each of `images`, the RGB gain on its sRGB codes that matches it to the median exposure. The sRGB curve
/// is nearly a power law, so this is equivalent to a gain on linear light.
[[nodiscard]] std::vector<glm::vec3> estimate_exposure_gains(std::span<const Image<Rgb8>> images,
                                                             const ExposureOptions& options);

/// Splits `image` into colour planes and applies `gain` as the renderer does.
[[nodiscard]] ColourPlanes to_colour_planes(const Image<Rgb8>& image, glm::vec3 gain);
[[nodiscard]] ColourPlanes to_colour_planes(const Image<Rgba8>& image, glm::vec3 gain);

}  // namespace lume::shapetime
