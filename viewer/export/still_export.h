#pragma once

#include <filesystem>

#include "engine/media/image/image_io.h"

namespace lume::exporting {

enum class StillFormat { kPng, kJpeg };

/// Returns the format for the extension of `file`. Throws if the extension is not .png, .jpg or .jpeg.
[[nodiscard]] StillFormat select_still_format(const std::filesystem::path& file);

/// Writes `image` with an output marker, in the format for the extension of `file`.
void write_still(const Image<Rgb8>& image, const std::filesystem::path& file);
/// Writes `image` with an output marker, as a 16-bit PNG.
void write_still(const Image<media::Rgb16>& image, const std::filesystem::path& file);

}  // namespace lume::exporting
