#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "engine/media/image/image_format.h"
#include "engine/media/sequence/sequence_decoder.h"

namespace lume::media {

/// An image file and the results of probing, filtering and ordering it.
struct ImageFile {
    InputFile file;
    const ImageFormat* format = nullptr;
    ImageHeader header;
    /// Equal for identical files, and rarely for others.
    std::size_t content_hash = 0;
    /// The last two bytes, which are constant in complete JPEG and PNG files.
    std::array<char, 2> trailer_bytes{};
    /// Set once the file is excluded from the sequence.
    std::optional<SkippedFile> skipped;

    CaptureMetadata capture;
    /// Set by resolve_frame_geometry(): the TIFF orientation to apply, and whether the image is centre-cropped to the
    /// footage's aspect ratio or stretched to it.
    int orientation = 1;
    bool is_cropped = false;

    void mark_skipped(SkipReason reason, std::string detail = {}) { skipped = {file.name, reason, std::move(detail)}; }
    void mark_skipped(const Error& error) { skipped = make_skipped_file(file.name, error); }
};

/// Parses the header of `file`. A failure is recorded in ImageFile::skipped and does not throw.
[[nodiscard]] ImageFile probe_image_file(const InputFile& file);

/// Marks as skipped the truncated files, duplicates, thumbnails, alternate versions and unnumbered images.
void filter_input_files(std::span<ImageFile> image_files);

/// Returns the most frequent display size, and sets the orientation and cropping that bring each image to it. Marks as
/// skipped the images that do not match.
[[nodiscard]] Size resolve_frame_geometry(std::span<ImageFile> image_files);

/// Decodes, orients, crops and resamples `image_file` to `size`.
[[nodiscard]] Image<Rgb8> decode_frame(const ImageFile& image_file, Size size, Image<Rgb8> reusable_buffer = {});

/// Returns the most frequent `key(item)`, and the greatest on a tie. `items` is not empty.
template <typename Items, typename Key>
[[nodiscard]] auto find_mode(const Items& items, Key key) {
    std::map<decltype(key(*items.begin())), int> counts;
    for (const auto& item : items) ++counts[key(item)];
    return std::max_element(counts.rbegin(), counts.rend(), [](auto& a, auto& b) { return a.second < b.second; })
        ->first;
}

}  // namespace lume::media
