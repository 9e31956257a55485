#pragma once

#include <format>
#include <initializer_list>
#include <ranges>

#include "engine/core/files.h"
#include "engine/core/image.h"

// Minimal encoders for the formats that the product reads but does not write.

namespace lume::test {

inline void append_little_endian(Bytes& bytes, int byte_count, std::initializer_list<int> values) {
    for (const int value : values) {
        for (int i = 0; i < byte_count; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
    }
}

/// 24 bits per pixel, with rows from the bottom.
[[nodiscard]] inline Bytes encode_bmp(const Image<Rgb8>& image) {
    constexpr int kHeaderBytes = 54;
    const int row_bytes = (3 * image.width() + 3) / 4 * 4;
    Bytes bytes{'B', 'M'};
    append_little_endian(
        bytes, 4, {kHeaderBytes + row_bytes * image.height(), 0, kHeaderBytes, 40, image.width(), image.height()});
    append_little_endian(bytes, 2, {1, 24});
    bytes.resize(kHeaderBytes);
    for (int y = image.height() - 1; y >= 0; --y) {
        for (const Rgb8 pixel : image.row(y)) append_little_endian(bytes, 1, {pixel.b, pixel.g, pixel.r});
        bytes.resize(kHeaderBytes + row_bytes * (image.height() - y));
    }
    return bytes;
}

enum class TgaCompression { kNone, kRunLength };

/// 32 bits per pixel, with rows from the top. Run-length encoding uses one packet per pixel.
[[nodiscard]] inline Bytes encode_tga(const Image<Rgba8>& image, TgaCompression compression) {
    const bool is_encoded = compression == TgaCompression::kRunLength;
    Bytes bytes;
    append_little_endian(bytes, 2, {0, is_encoded ? 10 : 2, 0, 0, 0, 0, image.width(), image.height()});
    append_little_endian(bytes, 1, {32, 0x28});
    for (const Rgba8 pixel : image.pixels()) {
        if (is_encoded) bytes.push_back(0x80);
        append_little_endian(bytes, 1, {pixel.b, pixel.g, pixel.r, pixel.a});
    }
    return bytes;
}

/// Binary PGM if `channel_count` is 1, or else binary PPM.
[[nodiscard]] inline Bytes encode_pnm(Size size, int channel_count, int max_value, std::initializer_list<int> samples) {
    Bytes bytes(std::from_range, std::format("P{}\n# comment 7\n{} {}\n{}\n", channel_count == 1 ? 5 : 6, size.width,
                                             size.height, max_value));
    for (const int sample : samples) {
        if (max_value > 255) append_little_endian(bytes, 1, {sample >> 8});
        append_little_endian(bytes, 1, {sample});
    }
    return bytes;
}

/// A channel's value is its mantissa times 2^(`a` - 136). Widths from 8 are run-length encoded, in runs of one pixel.
[[nodiscard]] inline Bytes encode_radiance(const Image<Rgba8>& rgbe) {
    Bytes bytes(std::from_range,
                std::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", rgbe.height(), rgbe.width()));
    if (rgbe.width() < 8) {
        for (const Rgba8 pixel : rgbe.pixels()) append_little_endian(bytes, 1, {pixel.r, pixel.g, pixel.b, pixel.a});
        return bytes;
    }
    for (int y = 0; y < rgbe.height(); ++y) {
        append_little_endian(bytes, 1, {2, 2, rgbe.width() >> 8, rgbe.width()});
        for (int channel = 0; channel < 4; ++channel) {
            for (const Rgba8 pixel : rgbe.row(y)) append_little_endian(bytes, 1, {129, pixel[channel]});
        }
    }
    return bytes;
}

}  // namespace lume::test
