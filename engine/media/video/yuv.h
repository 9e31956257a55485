#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/media/image/image_io.h"

namespace lume::media {

/// The matrix coefficients and quantisation of Y'CbCr. The defaults are those of BT.709.
struct YuvCoding {
    float red_weight = 0.2126F;
    float blue_weight = 0.0722F;
    bool is_full_range = false;
    /// Samples of more than 8 bits are 16-bit words.
    int bit_depth = 8;
};

/// A non-owning view of the Y', Cb and Cr planes.
struct YuvPlanes {
    Size size;
    std::array<std::uint8_t*, 3> data{};
    std::array<std::ptrdiff_t, 3> stride_bytes{};
    bool has_half_width_chroma = true;
    bool has_half_height_chroma = true;
    /// Whether a chroma sample lies between its two columns (JPEG) or on the left one (video).
    bool has_centred_chroma = false;
    YuvCoding coding;
};

/// Converts with rounding to nearest and bilinear chroma upsampling. swscale's accurate path is slow, and its fast path
/// darkens the image.
[[nodiscard]] Image<Rgb8> convert_yuv_to_rgb(const YuvPlanes& planes, Image<Rgb8> reusable_buffer);
[[nodiscard]] Image<Rgb16> convert_yuv_to_rgb16(const YuvPlanes& planes);

/// Fills 4:2:0 or 4:2:2 `planes` of even size, with centred chroma, from the top left of `image`.
void convert_rgb_to_yuv(const Image<Rgb8>& image, const YuvPlanes& planes);
void convert_rgb_to_yuv(const Image<Rgb16>& image, const YuvPlanes& planes);

}  // namespace lume::media
