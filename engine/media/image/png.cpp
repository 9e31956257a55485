#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <format>

#include "engine/core/error.h"
#include "engine/media/image/icc.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/image_io.h"

namespace lume::media {
namespace {

constexpr bool kSwapPngWords = std::endian::native == std::endian::little;

/// Owns libpng's state for reading or for writing.
struct PngCodec {
    explicit PngCodec(bool is_writer)
        : owns_write_struct(is_writer),
          png((is_writer ? png_create_write_struct : png_create_read_struct)(
              PNG_LIBPNG_VER_STRING, nullptr,
              [](png_structp, png_const_charp message) {
                  throw DecodeError(SkipReason::kCorrupt, std::format("PNG ({})", message));
              },
              [](png_structp, png_const_charp) {})),
          info(png_create_info_struct(png)) {}
    ~PngCodec() {
        owns_write_struct ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;

    bool owns_write_struct;
    png_structp png;
    png_infop info;
};

struct PngReader : PngCodec {
    explicit PngReader(std::span<const std::uint8_t> bytes) : PngCodec(false), unread_bytes(bytes) {
        png_set_read_fn(png, this, [](png_structp source, png_bytep destination, std::size_t count) {
            auto& remaining = static_cast<PngReader*>(png_get_io_ptr(source))->unread_bytes;
            if (count > remaining.size()) throw DecodeError(SkipReason::kTruncated, "PNG");
            std::ranges::copy(remaining.first(count), destination);
            remaining = remaining.subspan(count);
        });
        png_read_info(png, info);
        header.size = validate_image_size(png_get_image_width(png, info), png_get_image_height(png, info));
        header.bit_depth = png_get_bit_depth(png, info);
        png_bytep exif = nullptr;
        png_uint_32 exif_size = 0;
        if (png_get_eXIf_1(png, info, &exif_size, &exif) != 0) header.exif = decode_exif({exif, exif_size});
    }

    template <typename Pixel>
    Image<Pixel> read_pixels() {
        constexpr bool kIs16Bit = sizeof(typename Pixel::value_type) == 2;
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        kIs16Bit ? png_set_expand_16(png) : png_set_scale_16(png);
        if (kIs16Bit && kSwapPngWords) png_set_swap(png);
        if (Pixel::length() == 3) png_set_strip_alpha(png);
        png_set_interlace_handling(png);
        png_read_update_info(png, info);
        if (png_get_rowbytes(png, info) != header.size.width * sizeof(Pixel)) png_error(png, "unexpected layout");
        Image<Pixel> image(header.size);
        std::vector<png_bytep> rows(image.height());
        for (int y = 0; y < image.height(); ++y) rows[y] = reinterpret_cast<png_bytep>(&image(0, y));
        png_read_image(png, rows.data());
        return image;
    }

    std::span<const std::uint8_t> unread_bytes;
    ImageHeader header;
};

Image<Rgb8> decode_png(std::span<const std::uint8_t> bytes, DecodeHints&& /*hints*/) {
    PngReader reader(bytes);
    png_charp name = nullptr;
    int compression = 0;
    png_bytep profile = nullptr;
    png_uint_32 profile_size = 0;
    png_get_iCCP(reader.png, reader.info, &name, &compression, &profile, &profile_size);
    if (profile_size > 0 && reader.header.bit_depth == 16) {
        return convert_to_srgb8(reader.read_pixels<Rgb16>(), {profile, profile_size});
    }
    Image<Rgb8> image = reader.read_pixels<Rgb8>();
    convert_to_srgb(image, {profile, profile_size});
    return image;
}

template <typename Pixel>
Bytes encode_png_pixels(const Image<Pixel>& image, int bit_depth, int colour_type) {
    Bytes bytes;
    const PngCodec codec(true);
    const auto append_bytes = [](png_structp target, png_bytep data, std::size_t count) {
        auto& destination = *static_cast<Bytes*>(png_get_io_ptr(target));
        destination.insert(destination.end(), data, data + count);
    };
    png_set_write_fn(codec.png, &bytes, append_bytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, image.width(), image.height(), bit_depth, colour_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Photographs have no long repeats, so run-length matching compresses them as well as a full search, and much
    // faster.
    png_set_filter(codec.png, 0, PNG_FILTER_UP);
    png_set_compression_strategy(codec.png, Z_RLE);
    png_write_info(codec.png, codec.info);
    if (bit_depth == 16 && kSwapPngWords) png_set_swap(codec.png);
    for (int y = 0; y < image.height(); ++y) png_write_row(codec.png, reinterpret_cast<png_const_bytep>(&image(0, y)));
    png_write_end(codec.png, nullptr);
    return bytes;
}

Image<std::uint8_t> decode_png_alpha(std::span<const std::uint8_t> bytes) {
    PngReader reader(bytes);
    const bool has_alpha_channel = (png_get_color_type(reader.png, reader.info) & PNG_COLOR_MASK_ALPHA) != 0;
    if (!has_alpha_channel && png_get_valid(reader.png, reader.info, PNG_INFO_tRNS) == 0) return {};
    return map_pixels(reader.read_pixels<Rgba8>(), [](Rgba8 pixel) { return pixel.a; });
}

Image<float> decode_png_scalar(std::span<const std::uint8_t> bytes) {
    PngReader reader(bytes);
    const float divisor = reader.header.bit_depth == 16 ? 1 : 257;
    return map_pixels(reader.read_pixels<Rgb16>(), [&](Rgb16 pixel) { return static_cast<float>(pixel.r) / divisor; });
}

}  // namespace

const ImageFormat kPngFormat{
    .matches_signature = [](std::span<const std::uint8_t> prefix) { return has_bytes_at(prefix, 0, "\x89PNG"); },
    .parse_header = [](std::span<const std::uint8_t> prefix) { return PngReader(prefix).header; },
    .decode = decode_png,
    .decode_alpha = decode_png_alpha,
    .decode_scalar = decode_png_scalar};

Bytes encode_png(const Image<std::uint8_t>& grey) {
    return encode_png_pixels(grey, 8, PNG_COLOR_TYPE_GRAY);
}

Bytes encode_png(const Image<std::uint16_t>& grey) {
    return encode_png_pixels(grey, 16, PNG_COLOR_TYPE_GRAY);
}

Bytes encode_png(const Image<Rgb8>& image) {
    return encode_png_pixels(image, 8, PNG_COLOR_TYPE_RGB);
}

Bytes encode_png(const Image<Rgba8>& image) {
    return encode_png_pixels(image, 8, PNG_COLOR_TYPE_RGBA);
}

Bytes encode_png(const Image<Rgb16>& image) {
    return encode_png_pixels(image, 16, PNG_COLOR_TYPE_RGB);
}

}  // namespace lume::media
