#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/media/metadata/exif.h"

namespace lume::media {

/// The metadata that orders one image in a sequence.
struct FrameMetadata {
    std::string path;
    Exif exif;
};

struct FrameTiming {
    /// Indices of the frames in capture order.
    std::vector<int> order;
    /// Non-decreasing seconds since 1970 for each element of `order`. Empty if there are no usable times.
    std::vector<double> seconds;
    /// Whether `seconds` give the date and time of day. Otherwise only their differences are valid.
    bool has_absolute_time = false;
    std::optional<double> utc_offset_seconds;
    /// The ordering criterion, for display.
    std::string order_description;
};

/// Infers order and times from EXIF and file names, either of which may be wrong. `frames` are in the natural order of
/// their paths.
[[nodiscard]] FrameTiming infer_frame_timing(std::span<const FrameMetadata> frames);

}  // namespace lume::media
