#include "engine/media/skipped_file.h"

#include <format>
#include <map>
#include <string_view>
#include <utility>

namespace lume::media {

bool SkippedFile::is_damaged() const {
    using enum SkipReason;
    return reason == kEmptyFile || reason == kTruncated || reason == kCorrupt || reason == kPartiallyCorruptVideo ||
           reason == kMissingSecondView;
}

std::string describe_skip_reason(const SkippedFile& file) {
    using enum SkipReason;
    switch (file.reason) {
        case kEmptyFile:
            return "damaged (an empty file)";
        case kTruncated:
            return std::format("damaged {} (truncated)", file.detail);
        case kCorrupt:
            return std::format("damaged {}", file.detail);
        case kPartiallyCorruptVideo:
            return std::format("partially damaged; {} frames were decoded", file.detail);
        case kMissingSecondView:
            return "its second image is missing or damaged";
        case kUnreadable:
            return std::format("cannot read: {}", file.detail);
        case kUnknownImageFormat:
            return "not a JPEG, PNG, TIFF, WebP, BMP, TGA, PNM, Radiance or camera RAW image";
        case kUnknownContainer:
            return "not an image or a video in a supported format, or truncated";
        case kUnsupportedVariant:
            return std::format("unsupported {}", file.detail);
        case kNoPixels:
            return "an image with no pixels";
        case kTooLarge:
            return std::format("too large: {}; downscale it first", file.detail);
        case kDecoderFailure:
            return file.detail;
        case kHidden:
            return "hidden";
        case kSidecar:
            return "a sidecar file";
        case kNotRegularFile:
            return "not a regular file";
        case kDirectoryLink:
            return "a symbolic link to a directory; pass it as an input to include it";
        case kSubdirectory:
            return "a subdirectory beside the frames; pass it as an input to include it";
        case kOutsideFrameDirectories:
            return "outside the frame directories";
        case kImageBesideVideo:
            return "the video is used instead";
        case kVideoBesideImages:
            return "a video among the images; pass it as the only input to use it";
        case kThumbnail:
            return "a thumbnail or a downscaled copy";
        case kRawPreferred:
            return "the RAW files are used instead";
        case kDevelopedPreferred:
            return "a RAW version; the developed images are used instead";
        case kAlternateVersion:
            return std::format("another version of {}", file.detail.empty() ? "another file" : file.detail);
        case kDuplicate:
            return std::format("a duplicate of {}", file.detail.empty() ? "another file" : file.detail);
        case kUnnumbered:
            return "not numbered like the frames";
        case kTooSmall:
            return std::format("{}, far smaller than the other frames", file.detail);
        case kDifferentView:
            return std::format("{}, and not the same view as the other frames", file.detail);
        case kDifferentAspectRatio:
            return "its aspect ratio differs from that of the longest video";
    }
    std::unreachable();
}

std::vector<std::string> format_skipped_files(std::span<const SkippedFile> files) {
    constexpr std::size_t kMinSummarisedFileCount = 20;
    std::map<std::pair<SkipReason, std::string_view>, std::vector<const SkippedFile*>> groups;
    for (const SkippedFile& file : files) groups[{file.reason, file.detail}].push_back(&file);
    std::vector<std::string> lines;
    for (const SkippedFile& file : files) {
        const auto& group = groups.at({file.reason, file.detail});
        // Damaged files are always listed by name, so that the user can copy them again.
        if (group.size() < kMinSummarisedFileCount || file.is_damaged()) {
            lines.push_back(std::format("Skipped {}: {}", file.name, describe_skip_reason(file)));
        } else if (group.front() == &file) {
            lines.push_back(std::format("Skipped {} files, from {} to {}: {}", group.size(), file.name,
                                        group.back()->name, describe_skip_reason(file)));
        }
    }
    return lines;
}

DecodeError::DecodeError(SkipReason reason, std::string detail)
    : Error("{}", describe_skip_reason({.reason = reason, .detail = detail})),
      reason_(reason),
      detail_(std::move(detail)) {}

SkippedFile make_skipped_file(std::string name, const Error& error) {
    const auto* decode_error = dynamic_cast<const DecodeError*>(&error);
    if (decode_error == nullptr) return {std::move(name), SkipReason::kDecoderFailure, error.what()};
    return {std::move(name), decode_error->reason(), decode_error->detail()};
}

}  // namespace lume::media
