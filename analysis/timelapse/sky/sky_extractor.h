#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/timelapse/preprocess/frame_averager.h"

namespace lume::timelapse {

struct SkyExtractionOptions {
    /// Width limit of a sky image, in texels.
    int max_width_texels = 640;
    /// Total texels of all frames' sky images. Longer footage gets a lower resolution.
    double texel_budget = 16e6;
};

/// Extracts a low-resolution sky image from each frame, and subtracts the sky from the skyline's mixed pixels.
class SkyExtractor {
public:
    SkyExtractor(const Image<std::uint8_t>& sky_mask, int expected_frame_count, const SkyExtractionOptions& options);

    [[nodiscard]] bool has_sky() const { return !nearest_sky_texel_.empty(); }
    /// Fraction of the frame's height, from the top, that a sky image covers.
    [[nodiscard]] float get_height_fraction() const;

    /// Box-filters the pure sky pixels of `frame`. A texel with no sky copies the nearest one that has some.
    [[nodiscard]] Image<Rgb8> extract_sky(const RegisteredFrame& frame) const;

    /// Subtracts coverage * sky, in linear light, from the skyline pixels of `mean`, which leaves the ground's
    /// contribution. `sky_images` are those of the frames that were averaged into `mean`.
    void subtract_from_skyline(Image<Rgb8>& mean, std::span<const Image<Rgb8>> sky_images) const;

private:
    struct SkylinePixel {
        int pixel = 0;
        int texel = 0;
        float sky_coverage = 0;
    };

    Size frame_size_;
    int rows_per_texel_ = 1;
    /// The first pixel column of each texel column, followed by the frame width.
    std::vector<int> column_starts_;
    /// Bit mask: 255 in each channel of a pure sky pixel, and 0 elsewhere.
    Image<Rgb8> pure_sky_mask_;
    /// Reciprocal of the number of pure sky pixels in each texel, or 0 if it has none.
    Image<float> texel_weights_;
    Image<int> nearest_sky_texel_;
    std::vector<SkylinePixel> skyline_;
};

}  // namespace lume::timelapse
