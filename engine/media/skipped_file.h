#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/core/error.h"

namespace lume::media {

/// Why an input file yields no frame. A comment gives the content of SkippedFile::detail where there is one.
enum class SkipReason {
    kEmptyFile,
    /// The format's name.
    kTruncated,
    /// The format's name, and the codec's message if it gave one.
    kCorrupt,
    /// The number of frames that were decoded.
    kPartiallyCorruptVideo,
    kMissingSecondView,

    /// The operating system's message.
    kUnreadable,
    kUnknownImageFormat,
    kUnknownContainer,
    /// The variant of a known format, and the remedy.
    kUnsupportedVariant,
    kNoPixels,
    /// The size and the limit.
    kTooLarge,
    /// The message of an Error that does not depend on the file's content, such as a missing library.
    kDecoderFailure,

    kHidden,
    kSidecar,
    kNotRegularFile,
    kDirectoryLink,
    kSubdirectory,
    kOutsideFrameDirectories,
    kImageBesideVideo,
    kVideoBesideImages,

    kThumbnail,
    kRawPreferred,
    kDevelopedPreferred,
    /// The name of the file that is used instead, or empty.
    kAlternateVersion,
    /// The name of the file that is used instead, or empty.
    kDuplicate,
    kUnnumbered,
    /// The image's size.
    kTooSmall,
    /// The image's size.
    kDifferentView,
    kDifferentAspectRatio,
};

struct SkippedFile {
    /// Path relative to the input directory.
    std::string name;
    SkipReason reason = SkipReason::kCorrupt;
    /// The variable part of the message. For display only.
    std::string detail;

    /// Whether the file is a frame that was damaged, as opposed to a file that is not part of the sequence.
    [[nodiscard]] bool is_damaged() const;
};

/// Returns the message for `file.reason` and `file.detail`, without the file's name.
[[nodiscard]] std::string describe_skip_reason(const SkippedFile& file);

/// Returns one line per file, except that a large group of undamaged files with one message, such as a sidecar for
/// every frame, is summarised in one line.
[[nodiscard]] std::vector<std::string> format_skipped_files(std::span<const SkippedFile> files);

/// A file cannot be decoded. The message omits the file's name, which the caller adds.
class DecodeError : public Error {
public:
    explicit DecodeError(SkipReason reason, std::string detail = {});

    [[nodiscard]] SkipReason reason() const { return reason_; }
    [[nodiscard]] const std::string& detail() const { return detail_; }

private:
    SkipReason reason_;
    std::string detail_;
};

/// Records that decoding the file `name` threw `error`. Any Error but a DecodeError becomes kDecoderFailure.
[[nodiscard]] SkippedFile make_skipped_file(std::string name, const Error& error);

}  // namespace lume::media
