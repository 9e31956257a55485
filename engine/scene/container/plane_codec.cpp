#include "engine/scene/container/plane_codec.h"

#include <zstd.h>

#include <algorithm>

#include "engine/core/error.h"

namespace lume::scene {
namespace {

constexpr std::size_t kSampleValueCount = 65536;
/// The zstd payload is a palette with one bit per sample value, then the low bytes of all residual codes, then their
/// high bytes.
constexpr std::size_t kPaletteBytes = kSampleValueCount / 8;

/// Maps the residuals 0, -1, 1, -2, ... (modulo 2^16) to the codes 0, 1, 2, 3, ...
std::uint16_t encode_zigzag(int residual) {
    const auto wrapped = static_cast<std::int16_t>(residual);
    return static_cast<std::uint16_t>((wrapped * 2) ^ (wrapped >> 15));
}

int decode_zigzag(int code) {
    return (code >> 1) ^ -(code & 1);
}

}  // namespace

Bytes encode_plane(const Plane& plane) {
    const std::size_t area = plane.size().area();
    Bytes payload(kPaletteBytes + 2 * area);
    std::vector<std::uint16_t> palette_index_by_value(kSampleValueCount);
    for (const std::uint16_t value : plane.pixels()) palette_index_by_value[value] = 1;
    for (std::size_t value = 0, palette_size = 0; value < kSampleValueCount; ++value) {
        if (palette_index_by_value[value] == 0) continue;
        payload[value / 8] |= static_cast<std::uint8_t>(1U << (value % 8));
        palette_index_by_value[value] = static_cast<std::uint16_t>(palette_size++);
    }

    const int width = plane.width();
    std::vector<std::uint16_t> previous_row(width + 1);
    std::vector<std::uint16_t> current_row(width + 1);
    for (int y = 0; y < plane.height(); ++y) {
        std::ranges::transform(plane.row(y), current_row.begin() + 1,
                               [&](std::uint16_t value) { return palette_index_by_value[value]; });
        std::uint8_t* __restrict low_bytes = &payload[kPaletteBytes + static_cast<std::size_t>(y) * width];
        std::uint8_t* __restrict high_bytes = low_bytes + area;
        for (int x = 0; x < width; ++x) {
            const std::uint16_t code = encode_zigzag(
                current_row[x + 1] - predict_sample(current_row[x], previous_row[x + 1], previous_row[x]));
            low_bytes[x] = static_cast<std::uint8_t>(code);
            high_bytes[x] = static_cast<std::uint8_t>(code >> 8);
        }
        std::swap(previous_row, current_row);
    }

    // The residuals are nearly uncorrelated, so higher levels are slower without compressing better.
    constexpr int kZstdLevel = 1;
    Bytes compressed(ZSTD_compressBound(payload.size()));
    const std::size_t compressed_size =
        ZSTD_compress(compressed.data(), compressed.size(), payload.data(), payload.size(), kZstdLevel);
    if (ZSTD_isError(compressed_size) != 0)
        throw Error("cannot compress a plane: {}", ZSTD_getErrorName(compressed_size));
    return {compressed.begin(), compressed.begin() + static_cast<std::ptrdiff_t>(compressed_size)};
}

Plane decode_plane(std::span<const std::uint8_t> data, Size size) {
    const std::size_t area = size.area();
    const std::size_t payload_size = kPaletteBytes + 2 * area;
    // A zstd block holds at most 128 KiB and takes at least 4 bytes.
    constexpr std::size_t kMaxCompressionRatio = 32768;
    if (ZSTD_getFrameContentSize(data.data(), data.size()) != payload_size ||
        payload_size / kMaxCompressionRatio > data.size()) {
        throw Error("a plane does not have the expected size {}x{}", size.width, size.height);
    }
    Bytes payload(payload_size);
    if (ZSTD_decompress(payload.data(), payload.size(), data.data(), data.size()) != payload_size)
        throw Error("a {}x{} plane has corrupt zstd data", size.width, size.height);

    std::vector<std::uint16_t> palette(kSampleValueCount);
    for (std::size_t value = 0, palette_size = 0; value < kSampleValueCount; ++value) {
        if (((payload[value / 8] >> (value % 8)) & 1) != 0) palette[palette_size++] = static_cast<std::uint16_t>(value);
    }

    Plane plane(size);
    std::vector<std::uint16_t> row_indices(size.width);
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* low_bytes = &payload[kPaletteBytes + static_cast<std::size_t>(y) * size.width];
        const std::uint8_t* high_bytes = low_bytes + area;
        const auto row = plane.row(y);
        std::uint16_t left = 0;
        std::uint16_t above_left = 0;
        for (int x = 0; x < size.width; ++x) {
            const std::uint16_t above = row_indices[x];
            left = static_cast<std::uint16_t>(predict_sample(left, above, above_left) +
                                              decode_zigzag(low_bytes[x] | high_bytes[x] << 8));
            above_left = above;
            row_indices[x] = left;
            row[x] = palette[left];
        }
    }
    return plane;
}

}  // namespace lume::scene
