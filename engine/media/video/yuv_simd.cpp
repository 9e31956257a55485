#include <algorithm>
#include <vector>

#include "engine/media/video/yuv.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/media/video/yuv_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The scalar loops are written so that the compiler vectorises them for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace lume::media::HWY_NAMESPACE {

/// A sample is `zero + value * step`, for values on the scale of 8-bit R'G'B'.
struct QuantisationLevels {
    explicit QuantisationLevels(const YuvCoding& coding) {
        const auto unit = static_cast<float>(1 << (coding.bit_depth - 8));
        const float full_step = (256 * unit - 1) / 255;
        luma_zero = coding.is_full_range ? 0 : 16 * unit;
        luma_step = coding.is_full_range ? full_step : unit * 219 / 255;
        chroma_zero = 128 * unit;
        chroma_step = coding.is_full_range ? full_step : unit * 224 / 255;
    }

    float luma_zero;
    float luma_step;
    float chroma_zero;
    float chroma_step;
};

template <typename Sample>
Sample* get_plane_row(const YuvPlanes& planes, int plane, int y) {
    return reinterpret_cast<Sample*>(planes.data[plane] + y * planes.stride_bytes[plane]);
}

/// Interpolates chroma plane `plane` at the positions of luma row `y`. `blended_row` is scratch memory.
template <typename Sample>
void upsample_chroma_row(const YuvPlanes& planes, int plane, int y, float* HWY_RESTRICT blended_row,
                         float* HWY_RESTRICT output) {
    const QuantisationLevels levels(planes.coding);
    const int width = planes.has_half_width_chroma ? (planes.size.width + 1) / 2 : planes.size.width;
    const int far_row_index = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, (planes.size.height - 1) / 2);
    const Sample* near_row = get_plane_row<Sample>(planes, plane, planes.has_half_height_chroma ? y / 2 : y);
    const Sample* far_row =
        planes.has_half_height_chroma ? get_plane_row<Sample>(planes, plane, far_row_index) : near_row;
    float* row = planes.has_half_width_chroma ? blended_row + 1 : output;
    const float gain = 0.25F / levels.chroma_step;
    for (int x = 0; x < width; ++x)
        row[x] = (static_cast<float>(3 * near_row[x] + far_row[x]) - 4 * levels.chroma_zero) * gain;
    if (!planes.has_half_width_chroma) return;
    row[-1] = row[0];
    row[width] = row[width - 1];
    const float left_weight = planes.has_centred_chroma ? 0.25F : 0;
    const float right_weight = 0.5F - left_weight;
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        output[2 * x] = row[x] + left_weight * (row[x - 1] - row[x]);
        output[2 * x + 1] = row[x] + right_weight * (row[x + 1] - row[x]);
    }
}

template <typename Sample, typename Pixel>
void convert_to_rgb(const YuvPlanes& planes, Image<Pixel>& image) {
    const QuantisationLevels levels(planes.coding);
    const float kr = planes.coding.red_weight;
    const float kb = planes.coding.blue_weight;
    const float gain = 1 / levels.luma_step;
    const float green_from_red = 2 * (1 - kr) * kr / (1 - kr - kb);
    const float green_from_blue = 2 * (1 - kb) * kb / (1 - kr - kb);
    const std::ptrdiff_t width = image.width();
    std::vector<float> scratch(3 * (width + 3));
    float* HWY_RESTRICT cb = &scratch[width + 3];
    float* HWY_RESTRICT cr = &scratch[2 * (width + 3)];
    const auto quantise = [](float value) {
        constexpr int kUnit = sizeof(Pixel) == sizeof(Rgb8) ? 1 : 257;
        const float biased_value = value * kUnit + 0.5F;
        return static_cast<Pixel::value_type>(std::min(std::max(static_cast<int>(biased_value), 0), 255 * kUnit));
    };
    for (int y = 0; y < image.height(); ++y) {
        upsample_chroma_row<Sample>(planes, 1, y, scratch.data(), cb);
        upsample_chroma_row<Sample>(planes, 2, y, scratch.data(), cr);
        const Sample* HWY_RESTRICT luma = get_plane_row<Sample>(planes, 0, y);
        auto* HWY_RESTRICT output = &image(0, y).x;
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            const float luma_value = (static_cast<float>(luma[x]) - levels.luma_zero) * gain;
            output[3 * x] = quantise(luma_value + 2 * (1 - kr) * cr[x]);
            output[3 * x + 1] = quantise(luma_value - green_from_red * cr[x] - green_from_blue * cb[x]);
            output[3 * x + 2] = quantise(luma_value + 2 * (1 - kb) * cb[x]);
        }
    }
}

template <typename Sample, typename Pixel>
void convert_to_yuv(const Image<Pixel>& image, const YuvPlanes& planes) {
    const QuantisationLevels levels(planes.coding);
    const float kr = planes.coding.red_weight;
    const float kb = planes.coding.blue_weight;
    const int rows_per_chroma_row = planes.has_half_height_chroma ? 2 : 1;
    const float unit = sizeof(Pixel) == sizeof(Rgb8) ? 1 : 257;
    const float luma_gain = levels.luma_step / unit;
    const float blue_gain = levels.chroma_step / (unit * static_cast<float>(4 * rows_per_chroma_row) * (1 - kb));
    const float red_gain = blue_gain * (1 - kb) / (1 - kr);
    const std::ptrdiff_t width = planes.size.width;
    std::vector<float> scratch(2 * width);
    float* HWY_RESTRICT blue_differences = scratch.data();
    float* HWY_RESTRICT red_differences = &scratch[width];
    // Adding a half and truncating rounds, since no sample is negative.
    const float luma_zero = levels.luma_zero + 0.5F;
    const float chroma_zero = levels.chroma_zero + 0.5F;
    for (int y = 0; y < planes.size.height; ++y) {
        if (y % rows_per_chroma_row == 0) std::ranges::fill(scratch, 0);
        const auto* HWY_RESTRICT input = &image(0, y).x;
        Sample* HWY_RESTRICT luma = get_plane_row<Sample>(planes, 0, y);
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            const float r = input[3 * x];
            const float g = input[3 * x + 1];
            const float b = input[3 * x + 2];
            const float luma_value = kr * r + (1 - kr - kb) * g + kb * b;
            luma[x] = static_cast<Sample>(luma_zero + luma_value * luma_gain);
            blue_differences[x] += b - luma_value;
            red_differences[x] += r - luma_value;
        }
        if (y % rows_per_chroma_row != rows_per_chroma_row - 1) continue;
        Sample* HWY_RESTRICT cb = get_plane_row<Sample>(planes, 1, y / rows_per_chroma_row);
        Sample* HWY_RESTRICT cr = get_plane_row<Sample>(planes, 2, y / rows_per_chroma_row);
        for (std::ptrdiff_t x = 0; x < width / 2; ++x) {
            cb[x] =
                static_cast<Sample>(chroma_zero + (blue_differences[2 * x] + blue_differences[2 * x + 1]) * blue_gain);
            cr[x] = static_cast<Sample>(chroma_zero + (red_differences[2 * x] + red_differences[2 * x + 1]) * red_gain);
        }
    }
}

void decode_yuv_to_rgb8(const YuvPlanes& planes, Image<Rgb8>& image) {
    (planes.coding.bit_depth > 8 ? convert_to_rgb<std::uint16_t, Rgb8> : convert_to_rgb<std::uint8_t, Rgb8>)(planes,
                                                                                                             image);
}

void decode_yuv_to_rgb16(const YuvPlanes& planes, Image<Rgb16>& image) {
    (planes.coding.bit_depth > 8 ? convert_to_rgb<std::uint16_t, Rgb16> : convert_to_rgb<std::uint8_t, Rgb16>)(planes,
                                                                                                               image);
}

void encode_rgb8_to_yuv(const Image<Rgb8>& image, const YuvPlanes& planes) {
    (planes.coding.bit_depth > 8 ? convert_to_yuv<std::uint16_t, Rgb8> : convert_to_yuv<std::uint8_t, Rgb8>)(image,
                                                                                                             planes);
}

void encode_rgb16_to_yuv(const Image<Rgb16>& image, const YuvPlanes& planes) {
    (planes.coding.bit_depth > 8 ? convert_to_yuv<std::uint16_t, Rgb16> : convert_to_yuv<std::uint8_t, Rgb16>)(image,
                                                                                                               planes);
}

}  // namespace lume::media::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::media {

HWY_EXPORT(decode_yuv_to_rgb8);
HWY_EXPORT(decode_yuv_to_rgb16);
HWY_EXPORT(encode_rgb8_to_yuv);
HWY_EXPORT(encode_rgb16_to_yuv);

Image<Rgb8> convert_yuv_to_rgb(const YuvPlanes& planes, Image<Rgb8> reusable_buffer) {
    Image<Rgb8> image = reusable_buffer.size() == planes.size ? std::move(reusable_buffer) : Image<Rgb8>(planes.size);
    HWY_DYNAMIC_DISPATCH(decode_yuv_to_rgb8)(planes, image);
    return image;
}

Image<Rgb16> convert_yuv_to_rgb16(const YuvPlanes& planes) {
    Image<Rgb16> image(planes.size);
    HWY_DYNAMIC_DISPATCH(decode_yuv_to_rgb16)(planes, image);
    return image;
}

void convert_rgb_to_yuv(const Image<Rgb8>& image, const YuvPlanes& planes) {
    HWY_DYNAMIC_DISPATCH(encode_rgb8_to_yuv)(image, planes);
}

void convert_rgb_to_yuv(const Image<Rgb16>& image, const YuvPlanes& planes) {
    HWY_DYNAMIC_DISPATCH(encode_rgb16_to_yuv)(image, planes);
}

}  // namespace lume::media
#endif
