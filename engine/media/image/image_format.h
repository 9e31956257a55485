#pragma once

#include <climits>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "engine/core/files.h"
#include "engine/core/image.h"
#include "engine/media/file_type.h"
#include "engine/media/metadata/exif.h"
#include "engine/media/skipped_file.h"

namespace lume::media {

struct ImageHeader {
    /// The stored size, before `exif.orientation` is applied.
    Size size;
    Exif exif;
    /// Whether the file holds undeveloped sensor data.
    bool is_raw = false;
    /// Bits per sample. Only PNG, PNM and Radiance set it.
    int bit_depth = 8;
};

/// Optimisations that a decoder may ignore.
struct DecodeHints {
    /// The decoder may downscale as long as the longer side keeps this many pixels.
    int min_long_side = INT_MAX;
    /// Receives the pixels if it has the decoded size.
    Image<Rgb8> reusable_buffer;
};

inline constexpr std::size_t kDefaultHeaderBytes = 1 << 16;

/// The decoder of one image file format. Its functions throw DecodeError, and none applies the orientation.
struct ImageFormat {
    bool (*matches_signature)(std::span<const std::uint8_t> prefix);
    /// If this throws for the first `header_bytes` of a file, it may still succeed for the whole file.
    ImageHeader (*parse_header)(std::span<const std::uint8_t> prefix);
    /// Returns the pixels in sRGB.
    Image<Rgb8> (*decode)(std::span<const std::uint8_t> bytes, DecodeHints&& hints);
    /// Returns the alpha channel, or an empty image if the file has none. Null if the format is read as opaque.
    Image<std::uint8_t> (*decode_alpha)(std::span<const std::uint8_t> bytes) = nullptr;
    /// Returns the stored values of the first channel. Null if the format is not read as data.
    Image<float> (*decode_scalar)(std::span<const std::uint8_t> bytes) = nullptr;
    std::size_t header_bytes = kDefaultHeaderBytes;
};

extern const ImageFormat kJpegFormat;
extern const ImageFormat kPngFormat;
extern const ImageFormat kWebpFormat;
/// Delegates to kRawFormat for the many RAW formats that use a TIFF container.
extern const ImageFormat kTiffFormat;
extern const ImageFormat kRawFormat;
extern const ImageFormat kBmpFormat;
extern const ImageFormat kTgaFormat;
extern const ImageFormat kPnmFormat;
extern const ImageFormat kRadianceFormat;

/// Whether `prefix` starts a still image, including HEIC and AVIF, which cannot be decoded.
[[nodiscard]] bool has_image_signature(std::span<const std::uint8_t> prefix, FileType declared_type);
/// Returns the format whose signature `prefix` has, or throws. TGA has none, so it also requires `declared_type` kTga.
[[nodiscard]] const ImageFormat& detect_image_format(std::span<const std::uint8_t> prefix,
                                                     FileType declared_type = FileType::kOther);

/// Whether `bytes` contains `expected` at `offset`.
[[nodiscard]] bool has_bytes_at(std::span<const std::uint8_t> bytes, std::size_t offset, std::string_view expected);

/// Returns up to `max_byte_count` bytes of `file`. Throws a DecodeError, which omits the path, if it is unreadable.
[[nodiscard]] Bytes read_input_file(const std::filesystem::path& file, std::size_t max_byte_count = SIZE_MAX);

/// Throws if the size is empty or exceeds the limits. Decoders call it before they allocate pixels.
[[nodiscard]] Size validate_image_size(std::int64_t width, std::int64_t height);

/// Whether the TIFF container `tiff` is a camera RAW file.
[[nodiscard]] bool has_raw_sensor_data(std::span<const std::uint8_t> tiff);

/// Returns the first channel of a Portable Float Map.
[[nodiscard]] Image<float> decode_pfm(std::span<const std::uint8_t> bytes);

}  // namespace lume::media
