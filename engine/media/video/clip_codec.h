#pragma once

#include <span>
#include <vector>

#include "engine/core/files.h"
#include "engine/core/image.h"

namespace lume::media {

/// Encodes `images`, which have one even size, as a 10-bit H.264 stream. The result is independent of the thread count.
/// `crf` is x264's constant rate factor: lower gives higher quality.
[[nodiscard]] Bytes encode_clip(std::span<const Image<Rgb8>> images, float crf);

/// Throws unless `stream` contains exactly `count` images of `size`.
[[nodiscard]] std::vector<Image<Rgb8>> decode_clip(std::span<const std::uint8_t> stream, Size size, int count);

}  // namespace lume::media
