#pragma once

#include <filesystem>
#include <string_view>

namespace lume::media {

/// The type that a file's extension declares. Images are decoded by their signature, so an image type is listed only
/// where the name affects how the file is selected or interpreted.
enum class FileType {
    kOther,
    kJpeg,
    kPng,
    kPfm,
    kBmp,
    kTga,
    kPnm,
    kRadiance,
    /// Multi-Picture Object: one JPEG per view.
    kMpo,
    /// A JPEG with the right view beside the left one.
    kJps,
    /// A PNG with the right view beside the left one.
    kPns,
    kMp4,
    kQuickTime,
    kMatroska,
    /// A container that can be read but not written.
    kOtherVideo,
    /// Metadata that cameras and editors store beside the frames.
    kSidecar,
};

/// `extension` is in lower case and includes its dot.
[[nodiscard]] FileType parse_file_extension(std::string_view extension);
/// Classifies `file` by its extension, in any case. Does not access the file.
[[nodiscard]] FileType get_file_type(const std::filesystem::path& file);

[[nodiscard]] bool is_video(FileType type);

}  // namespace lume::media
