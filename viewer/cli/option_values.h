#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/core/image.h"
#include "viewer/export/export_timeline.h"

namespace lume::cli {

/// Parses a list such as "3,9.5,40", whose files are numbered from 0, or an inclusive range "A:B", whose files are
/// numbered from A. Throws unless every frame is from 0 to `frame_count` - 1.
[[nodiscard]] exporting::FrameList parse_frames(std::string_view text, int frame_count);
/// Parses a size in pixels, such as "1280x720".
[[nodiscard]] Size parse_size(std::string_view text);

/// Returns a CLI11 validator for numbers from `min_value` to `max_value`. Unlike CLI::Range, it rejects "nan".
[[nodiscard]] std::function<std::string(const std::string&)> make_range_validator(double min_value, double max_value);

}  // namespace lume::cli
