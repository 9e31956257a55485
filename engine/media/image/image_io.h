#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <span>

#include "engine/core/files.h"
#include "engine/core/image.h"
#include "engine/media/file_type.h"

namespace lume::media {

using Rgb16 = glm::vec<3, std::uint16_t>;

/// Decodes a still image of any supported format, applies its orientation and converts it to sRGB.
[[nodiscard]] Image<Rgb8> read_image(const std::filesystem::path& file);
/// Like read_image(). The format is detected from the signature; `declared_type` is needed only for TGA, which has
/// none.
[[nodiscard]] Image<Rgb8> decode_image(std::span<const std::uint8_t> bytes, FileType declared_type = FileType::kOther);
/// Decodes a JPEG embedded in a scene. Throws before allocating pixels if it is not a JPEG or exceeds `max_size`.
[[nodiscard]] Image<Rgb8> decode_jpeg(std::span<const std::uint8_t> bytes, Size max_size);
/// Like read_image(), with the straight (not premultiplied) alpha of a PNG, BMP or TGA. Other formats are opaque.
[[nodiscard]] Image<Rgba8> read_image_with_alpha(const std::filesystem::path& file);

/// Returns the stored values of the first channel of a PNG, PNM or PFM file, for depth and disparity. Integer samples
/// are not normalised: they range from 0 to 255, or to 65535.
[[nodiscard]] Image<float> read_scalar_image(const std::filesystem::path& file);
/// Returns the bits per sample of a file that read_scalar_image() accepts.
[[nodiscard]] int read_scalar_bit_depth(const std::filesystem::path& file);

[[nodiscard]] Bytes encode_png(const Image<std::uint8_t>& grey);
[[nodiscard]] Bytes encode_png(const Image<std::uint16_t>& grey);
[[nodiscard]] Bytes encode_png(const Image<Rgb8>& image);
[[nodiscard]] Bytes encode_png(const Image<Rgba8>& image);
[[nodiscard]] Bytes encode_png(const Image<Rgb16>& image);
/// `quality` is 1 to 100. `exif` is a block from encode_exif(), or empty.
[[nodiscard]] Bytes encode_jpeg(const Image<Rgb8>& image, int quality, std::span<const std::uint8_t> exif = {});
[[nodiscard]] Bytes encode_pfm(const Image<float>& image);
[[nodiscard]] Bytes encode_pfm(const Image<glm::vec3>& image);

/// Resamples `image` to `size`, with a box filter along an axis that shrinks and a cubic one along an axis that grows.
[[nodiscard]] Image<Rgb8> resample_image(const Image<Rgb8>& image, Size size);

}  // namespace lume::media
