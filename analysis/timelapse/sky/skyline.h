#pragma once

#include <array>
#include <cstdint>

#include "engine/core/image.h"

namespace lume::timelapse {

/// A coarse pixel is a pixel of the low-resolution mask.
struct SkylineOptions {
    /// A pixel joins the sky if its RMS difference from the expected sky colour is below a tolerance, in 8-bit codes.
    /// The tolerance is this fraction of the contrast of the adjacent edge, within the limits below.
    float contrast_fraction = 0.15F;
    /// The lower limit inside the coarse mask, which passes ringing and sharpening halos. There is no upper limit.
    float min_inner_tolerance_codes = 12;
    /// The limits outside the coarse mask, which stop at a hazy hill and at a wall of nearly the sky's colour.
    float min_outer_tolerance_codes = 3.5F;
    float max_outer_tolerance_codes = 6;
    /// Limit of region growing, in coarse pixels.
    float growth_radius_coarse_pixels = 5;
    /// The limit within gaps that the coarse mask does not resolve: where the contrast on two opposite sides exceeds
    /// `min_gap_contrast_codes`.
    float gap_growth_radius_coarse_pixels = 20;
    float min_gap_contrast_codes = 20;
    /// Rate per coarse pixel at which the expected colour adapts: enough to track a gradient, but not an edge.
    float adaptation_rate = 0.45F;
    /// An island of ground in the sky, such as lens flare, dust or a bird, becomes sky if its RMS difference from its
    /// surroundings stays below this, in 8-bit codes, and it has at most this area outside the coarse mask, in coarse
    /// pixels. The contrast limit keeps burned-in text.
    float max_island_contrast_codes = 70;
    float max_island_area_coarse_pixels = 60;
    /// Minimum width of the soft edge, in pixels. It grows with the resolution, as lens blur does.
    int min_matte_width_pixels = 2;
    /// Sky coverage, measured in sRGB codes, maps from `matte_low` to `matte_low + matte_range` onto 0 to 1.
    float matte_low = 0.15F;
    float matte_range = 0.75F;
    /// Converts that coverage to linear light, where the brighter sky has the same effect at a smaller coverage.
    float matte_gamma = 1.5F;
};

/// Upsamples the binary `coarse_mask` to the size of `period_means`, moves its boundary to the skyline by region
/// growing from its interior, and estimates an alpha matte there. `thin_structures`, of the coarse size, is 255 on
/// objects such as masts that `coarse_mask` may cover. Returns the sky coverage of each pixel, from 0 to 255.
[[nodiscard]] Image<std::uint8_t> trace_skyline(const Image<std::uint8_t>& coarse_mask,
                                                const Image<std::uint8_t>& thin_structures,
                                                const std::array<Image<Rgb8>, 3>& period_means,
                                                const SkylineOptions& options);

}  // namespace lume::timelapse
