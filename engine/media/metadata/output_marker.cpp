#include "engine/media/metadata/output_marker.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>

#include "engine/core/text.h"

namespace lume::media {
namespace {

using namespace std::string_literals;

constexpr std::string_view kMarkerSignature = "Chronolume output ";
constexpr std::size_t kChecksumBlockBytes = 64 * 1024;
constexpr std::size_t kMaxChecksumBlockCount = 256;
/// A marker lies within this many bytes of the start or the end of its file.
constexpr std::size_t kMarkerSearchBytes = 512;
/// The signature and the IHDR chunk.
constexpr std::size_t kPngMarkerOffset = 33;
/// SOI and a JFIF segment without a thumbnail.
constexpr std::size_t kJpegMarkerOffset = 20;

std::string encode_big_endian(std::size_t value, int byte_count) {
    std::string bytes;
    while (byte_count-- > 0) bytes += static_cast<char>(value >> (8 * byte_count));
    return bytes;
}

/// The size of the result depends on `format` only.
std::string encode_marker(MarkerFormat format, std::uint32_t checksum) {
    const std::string text = std::format("{}{:08x}", kMarkerSignature, checksum);
    switch (format) {
        case MarkerFormat::kPng: {
            const std::string chunk = "tEXtSoftware\0"s + text;
            return encode_big_endian(chunk.size() - 4, 4) + chunk +
                   encode_big_endian(compute_crc32(as_byte_span(chunk)), 4);
        }
        case MarkerFormat::kJpeg:
            return "\xFF\xFE" + encode_big_endian(2 + text.size(), 2) + text;
        case MarkerFormat::kHtml:
            return std::format(R"(<meta name="generator" content="{}">)", text);
        case MarkerFormat::kMp4:
            return encode_big_endian(8 + text.size(), 4) + "free" + text;
        case MarkerFormat::kMatroska:
            return "\xEC" + encode_big_endian(0x80 | text.size(), 1) + text;
    }
    std::unreachable();
}

/// `head` is the start of the file, with or without the marker. `content_size` excludes the marker.
std::size_t find_marker_offset(MarkerFormat format, std::string_view head, std::size_t content_size) {
    switch (format) {
        case MarkerFormat::kPng:
            return std::min(kPngMarkerOffset, content_size);
        case MarkerFormat::kJpeg:
            return std::min(kJpegMarkerOffset, content_size);
        case MarkerFormat::kHtml:
            return std::min(head.substr(0, kMarkerSearchBytes).find("<meta"), content_size);
        case MarkerFormat::kMp4:
        case MarkerFormat::kMatroska:
            return content_size;
    }
    std::unreachable();
}

/// `read_range(offset, count)` returns bytes of the content. Sampling bounds the cost for videos of many gigabytes.
template <typename ReadRange>
std::uint32_t compute_content_checksum(std::size_t content_size, ReadRange read_range) {
    std::uint32_t crc = compute_crc32(as_byte_span(encode_big_endian(content_size, 8)));
    const std::size_t block_bytes = std::min(kChecksumBlockBytes, content_size);
    const std::size_t block_count = std::min(content_size / kChecksumBlockBytes + 2, kMaxChecksumBlockCount);
    for (std::size_t block = 0; block < block_count; ++block) {
        const std::size_t offset = (content_size - block_bytes) * block / (block_count - 1);
        crc = compute_crc32(as_byte_span(read_range(offset, block_bytes)), crc);
    }
    return crc;
}

/// Returns fewer than `count` bytes at the end of the file or on an error.
std::string read_stream_range(std::ifstream& stream, std::size_t offset, std::size_t count) {
    std::string bytes(count, '\0');
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(stream.gcount());
    return bytes;
}

}  // namespace

std::uint32_t compute_crc32(std::span<const std::uint8_t> bytes, std::uint32_t previous_crc) {
    // zlib restarts the CRC when given a null pointer.
    if (bytes.empty()) return previous_crc;
    return static_cast<std::uint32_t>(crc32_z(previous_crc, bytes.data(), bytes.size()));
}

Bytes insert_output_marker(std::span<const std::uint8_t> content, MarkerFormat format) {
    const std::string_view text = as_string_view(content);
    const std::uint32_t checksum = compute_content_checksum(
        text.size(), [&](std::size_t offset, std::size_t count) { return text.substr(offset, count); });
    const std::string marker = encode_marker(format, checksum);
    const std::size_t offset = find_marker_offset(format, text, text.size());
    Bytes marked(content.size() + marker.size());
    auto position = marked.begin();
    for (const auto part : {content.first(offset), as_byte_span(marker), content.subspan(offset)}) {
        position = std::ranges::copy(part, position).out;
    }
    return marked;
}

Bytes make_trailing_output_marker(const std::filesystem::path& file, MarkerFormat format) {
    std::ifstream stream(file, std::ios::binary);
    const auto read_range = [&](std::size_t offset, std::size_t count) {
        return read_stream_range(stream, offset, count);
    };
    const std::string marker = encode_marker(format, compute_content_checksum(file_size(file), read_range));
    return {marker.begin(), marker.end()};
}

std::optional<OutputMarker> read_output_marker(const std::filesystem::path& file) {
    std::error_code error;
    const std::size_t file_bytes = file_size(file, error);
    if (error) return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    const std::string head = read_stream_range(stream, 0, kMarkerSearchBytes);
    for (const MarkerFormat format :
         {MarkerFormat::kPng, MarkerFormat::kJpeg, MarkerFormat::kHtml, MarkerFormat::kMp4, MarkerFormat::kMatroska}) {
        const std::string blank_marker = encode_marker(format, 0);
        if (file_bytes < blank_marker.size()) continue;
        const std::size_t content_size = file_bytes - blank_marker.size();
        const std::size_t marker_offset = find_marker_offset(format, head, content_size);
        const std::string marker = read_stream_range(stream, marker_offset, blank_marker.size());
        const std::size_t prefix_size = blank_marker.find(kMarkerSignature) + kMarkerSignature.size();
        if (!marker.starts_with(blank_marker.substr(0, prefix_size))) continue;

        const std::uint32_t checksum =
            compute_content_checksum(content_size, [&](std::size_t offset, std::size_t count) {
                const std::size_t before_marker = std::clamp(marker_offset, offset, offset + count) - offset;
                return read_stream_range(stream, offset, before_marker) +
                       read_stream_range(stream, offset + before_marker + marker.size(), count - before_marker);
            });
        if (marker == encode_marker(format, checksum)) return OutputMarker{format, checksum};
    }
    return std::nullopt;
}

}  // namespace lume::media
