#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "engine/core/files.h"

namespace lume::media {

/// File formats that can carry an output marker: the text "Chronolume output XXXXXXXX", whose hexadecimal digits are a
/// checksum of the rest of the file. A marker that another program copies into a modified file is therefore invalid.
enum class MarkerFormat {
    /// A tEXt chunk after IHDR.
    kPng,
    /// A COM segment after the JFIF header.
    kJpeg,
    /// A generator element before the first meta element.
    kHtml,
    /// A trailing `free` box in MP4 and QuickTime.
    kMp4,
    /// A trailing Void element.
    kMatroska,
};

struct OutputMarker {
    MarkerFormat format;
    /// CRC-32 of the content without the marker. Content above 16 MiB is sampled in 256 evenly spaced blocks.
    std::uint32_t checksum;
};

/// Returns `content`, which is an encoded file of `format`, with its marker inserted.
[[nodiscard]] Bytes insert_output_marker(std::span<const std::uint8_t> content, MarkerFormat format);

/// Returns the marker to append to the complete video in `file`. `format` is kMp4 or kMatroska.
[[nodiscard]] Bytes make_trailing_output_marker(const std::filesystem::path& file, MarkerFormat format);

/// Returns the marker of `file`, or nothing if the file is unreadable, has no marker, or differs from its checksum.
[[nodiscard]] std::optional<OutputMarker> read_output_marker(const std::filesystem::path& file);

/// Continues the CRC-32 `previous_crc` over `bytes`.
[[nodiscard]] std::uint32_t compute_crc32(std::span<const std::uint8_t> bytes, std::uint32_t previous_crc = 0);

}  // namespace lume::media
