#include "engine/media/stereo/mpo.h"

#include <algorithm>

#include "engine/media/image/image_format.h"

namespace lume::media {
namespace {

/// Bytes beyond the end read as 0.
std::size_t read_unsigned(std::span<const std::uint8_t> bytes, std::size_t offset, std::size_t byte_count,
                          bool is_big_endian) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < byte_count; ++i) {
        const std::size_t position = offset + (is_big_endian ? i : byte_count - 1 - i);
        value = value << 8U | (position < bytes.size() ? bytes[position] : 0U);
    }
    return value;
}

/// Returns the bytes from the MP header, to which offsets are relative, to the end of `file`, or an empty span.
std::span<const std::uint8_t> find_mpo_index(std::span<const std::uint8_t> file) {
    constexpr std::size_t kStartOfImage = 0xFFD8;
    constexpr std::size_t kIndexMarker = 0xFFE2;
    constexpr std::size_t kStartOfScan = 0xFFDA;
    if (read_unsigned(file, 0, 2, true) != kStartOfImage) return {};
    for (std::size_t position = 2; position + 8 < file.size();
         position += 2 + read_unsigned(file, position + 2, 2, true)) {
        const std::size_t marker = read_unsigned(file, position, 2, true);
        if (marker < 0xFF00 || marker == kStartOfScan) break;
        if (marker == kIndexMarker && has_bytes_at(file, position + 4, "MPF")) return file.subspan(position + 8);
    }
    return {};
}

}  // namespace

std::span<const std::uint8_t> find_second_mpo_image(std::span<const std::uint8_t> file) {
    constexpr std::size_t kEntriesTag = 0xB002;
    constexpr std::size_t kEntryBytes = 16;
    constexpr std::size_t kPreviewClass = 1;
    const std::span index = find_mpo_index(file);
    const bool is_big_endian = has_bytes_at(index, 0, "MM");
    const auto read_field = [&](std::size_t offset, std::size_t byte_count) {
        return read_unsigned(index, offset, byte_count, is_big_endian);
    };

    const std::size_t directory = read_field(4, 4);
    for (std::size_t field = directory + 2, remaining_count = read_field(directory, 2); remaining_count > 0;
         field += 12, --remaining_count) {
        if (read_field(field, 2) != kEntriesTag) continue;
        const std::size_t first_entry = read_field(field + 8, 4);
        const std::size_t end = std::min(first_entry + read_field(field + 4, 4), index.size());
        for (std::size_t entry = first_entry + kEntryBytes; entry + kEntryBytes <= end; entry += kEntryBytes) {
            const std::size_t offset = read_field(entry + 8, 4);
            if ((read_field(entry, 4) >> 16U & 0xFFU) == kPreviewClass || offset == 0 || offset >= index.size())
                continue;
            // The stored length is ignored: some writers get it wrong, and a JPEG has its own end marker.
            return index.subspan(offset);
        }
        break;
    }
    return {};
}

}  // namespace lume::media
