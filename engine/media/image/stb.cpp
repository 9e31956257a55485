#include <stb_image.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <format>
#include <memory>
#include <string_view>

#include "engine/core/text.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/image_io.h"
#include "engine/media/image/stb_layout.h"
#include "shaders/shared/colour.h"

namespace lume::media {
namespace {

using ByteSpan = std::span<const std::uint8_t>;
using LayoutParser = StbLayout (*)(ByteSpan, ValidationScope);
template <typename Sample>
using StbLoader = Sample* (*)(const stbi_uc*, int, int*, int*, int*, int);

/// Decodes the validated file `bytes` of `size` pixels, and returns `convert(samples)` of each pixel.
/// `channel_count` is 1 to 4, or 0 for the file's own count.
template <typename Sample, typename Convert>
auto load_with_stb(StbLoader<Sample> load, ByteSpan bytes, Size size, int channel_count, Convert convert) {
    Size decoded_size;
    int file_channel_count = 0;
    const auto byte_count = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    const std::unique_ptr<Sample, decltype(&stbi_image_free)> samples(
        load(bytes.data(), byte_count, &decoded_size.width, &decoded_size.height, &file_channel_count, channel_count),
        stbi_image_free);
    if (!samples || decoded_size != size) {
        const char* message = samples ? "inconsistent size" : stbi_failure_reason();
        throw DecodeError(SkipReason::kCorrupt,
                          std::format("image ({})", message != nullptr ? message : "cannot decode"));
    }
    const std::size_t stride = channel_count != 0 ? channel_count : file_channel_count;
    Image<std::invoke_result_t<Convert, std::span<const Sample>>> image(size);
    for (std::size_t i = 0; i < size.area(); ++i)
        image[i] = convert(std::span<const Sample>(samples.get() + i * stride, stride));
    return image;
}

template <LayoutParser ParseLayout>
ImageHeader parse_stb_header(ByteSpan prefix) {
    return ParseLayout(prefix, ValidationScope::kHeader).header;
}

template <LayoutParser ParseLayout>
Image<Rgb8> decode_stb_rgb(ByteSpan bytes, DecodeHints&& /*hints*/) {
    return load_with_stb(stbi_load_from_memory, bytes, ParseLayout(bytes, ValidationScope::kWholeFile).header.size, 3,
                         [](ByteSpan samples) { return Rgb8(samples[0], samples[1], samples[2]); });
}

template <LayoutParser ParseLayout>
Image<std::uint8_t> decode_stb_alpha(ByteSpan bytes) {
    auto alpha =
        load_with_stb(stbi_load_from_memory, bytes, ParseLayout(bytes, ValidationScope::kWholeFile).header.size, 4,
                      [](ByteSpan samples) { return samples[3]; });
    // Some writers pad opaque pixels to 32 bits with zeros.
    if (std::ranges::max(alpha.pixels()) == 0) return {};
    return alpha;
}

/// Whether the installed stb_image returns 16-bit PNM samples in the wrong byte order, as version 2.27 does.
bool needs_pnm_byte_swap() {
    static const bool needs_swap = load_with_stb(stbi_load_16_from_memory, as_byte_span("P5 1 1 65535\n\x01\x02"),
                                                 {1, 1}, 0, [](auto samples) { return samples[0]; })[0] != 0x0102;
    return needs_swap;
}

/// Returns `convert(rgb, max_sample_value)` of each pixel, where `rgb` holds the stored sample values.
template <typename Convert>
auto decode_pnm_samples(ByteSpan bytes, Convert convert) {
    const StbLayout layout = parse_pnm_layout(bytes, ValidationScope::kWholeFile);
    const bool swap_bytes = needs_pnm_byte_swap();
    // Grey is expanded here, since stb_image's channel conversion treats 16-bit PNM samples as bytes.
    const auto convert_samples = [&](auto samples) {
        glm::ivec3 rgb;
        for (int channel = 0; channel < 3; ++channel) {
            const auto sample = samples[samples.size() == 1 ? 0 : channel];
            rgb[channel] = std::min<int>(swap_bytes ? std::byteswap(sample) : sample, layout.max_sample_value);
        }
        return convert(rgb, layout.max_sample_value);
    };
    return layout.header.bit_depth == 16
               ? load_with_stb(stbi_load_16_from_memory, bytes, layout.header.size, 0, convert_samples)
               : load_with_stb(stbi_load_from_memory, bytes, layout.header.size, 0, convert_samples);
}

Image<Rgb8> decode_pnm(ByteSpan bytes, DecodeHints&& /*hints*/) {
    return decode_pnm_samples(
        bytes, [](glm::ivec3 rgb, int max_value) { return Rgb8((255 * rgb + max_value / 2) / max_value); });
}

Image<float> decode_pnm_scalar(ByteSpan bytes) {
    return decode_pnm_samples(bytes, [](glm::ivec3 rgb, int /*max_value*/) { return static_cast<float>(rgb.r); });
}

/// A stored value of 1 is white in every file, and larger values clip. An adaptive exposure would make a sequence
/// flicker.
Image<Rgb8> decode_radiance(ByteSpan bytes, DecodeHints&& /*hints*/) {
    const auto encode_srgb = [](float linear) {
        return std::lround(255 * shared::srgb_from_linear(std::min(linear, 1.0F)));
    };
    const Size size = parse_radiance_layout(bytes, ValidationScope::kWholeFile).header.size;
    return load_with_stb(stbi_loadf_from_memory, bytes, size, 3, [&](auto linear) {
        return Rgb8(encode_srgb(linear[0]), encode_srgb(linear[1]), encode_srgb(linear[2]));
    });
}

/// "BM" alone also starts text, so the upper bytes of the info header's size must be zero, if they are present.
bool has_bmp_signature(ByteSpan prefix) {
    constexpr std::size_t kUpperBytesOffset = 15;
    constexpr std::string_view kUpperBytes("\0\0\0", 3);
    return has_bytes_at(prefix, 0, "BM") && (prefix.size() < kUpperBytesOffset + kUpperBytes.size() ||
                                             has_bytes_at(prefix, kUpperBytesOffset, kUpperBytes));
}

bool has_pnm_signature(ByteSpan prefix) {
    return prefix.size() >= 3 && prefix[0] == 'P' && prefix[1] >= '1' && prefix[1] <= '6' &&
           std::isspace(prefix[2]) != 0;
}

bool has_radiance_signature(ByteSpan prefix) {
    return has_bytes_at(prefix, 0, "#?RADIANCE\n") || has_bytes_at(prefix, 0, "#?RGBE\n");
}

}  // namespace

const ImageFormat kBmpFormat{.matches_signature = has_bmp_signature,
                             .parse_header = parse_stb_header<parse_bmp_layout>,
                             .decode = decode_stb_rgb<parse_bmp_layout>,
                             .decode_alpha = decode_stb_alpha<parse_bmp_layout>};

const ImageFormat kTgaFormat{.matches_signature = has_tga_header,
                             .parse_header = parse_stb_header<parse_tga_layout>,
                             .decode = decode_stb_rgb<parse_tga_layout>,
                             .decode_alpha = decode_stb_alpha<parse_tga_layout>};

const ImageFormat kPnmFormat{.matches_signature = has_pnm_signature,
                             .parse_header = parse_stb_header<parse_pnm_layout>,
                             .decode = decode_pnm,
                             .decode_scalar = decode_pnm_scalar};

const ImageFormat kRadianceFormat{.matches_signature = has_radiance_signature,
                                  .parse_header = parse_stb_header<parse_radiance_layout>,
                                  .decode = decode_radiance};

}  // namespace lume::media
