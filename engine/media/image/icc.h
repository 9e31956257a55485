#pragma once

#include <span>

#include "engine/media/image/image_io.h"

namespace lume::media {

/// Converts `image` from the ICC `profile` to sRGB in place. Does nothing if `profile` is empty, invalid, not RGB, or
/// equivalent to sRGB.
void convert_to_srgb(Image<Rgb8>& image, std::span<const std::uint8_t> profile);
/// Like convert_to_srgb(), but quantises to 8 bits only after the conversion.
[[nodiscard]] Image<Rgb8> convert_to_srgb8(const Image<Rgb16>& image, std::span<const std::uint8_t> profile);

/// Returns an Adobe RGB (1998) profile. Cameras declare this colour space in EXIF without embedding a profile.
[[nodiscard]] std::span<const std::uint8_t> get_adobe_rgb_profile();

}  // namespace lume::media
