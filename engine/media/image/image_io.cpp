#include "engine/media/image/image_io.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <format>
#include <system_error>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/orientation.h"

namespace lume::media {
namespace {

constexpr std::int64_t kMaxImageMegapixels = 256;
constexpr std::int64_t kMaxImageSide = 65535;

constexpr std::array kFormatsWithSignature{&kJpegFormat, &kPngFormat, &kWebpFormat, &kTiffFormat,
                                           &kRawFormat,  &kBmpFormat, &kPnmFormat,  &kRadianceFormat};

bool has_heif_signature(std::span<const std::uint8_t> prefix) {
    return has_bytes_at(prefix, 4, "ftyphei") || has_bytes_at(prefix, 4, "ftypmif1") ||
           has_bytes_at(prefix, 4, "ftypavif");
}

bool has_pfm_signature(std::span<const std::uint8_t> prefix) {
    return has_bytes_at(prefix, 0, "Pf") || has_bytes_at(prefix, 0, "PF");
}

/// Returns null if no format matches.
const ImageFormat* find_image_format(std::span<const std::uint8_t> prefix, FileType declared_type) {
    for (const ImageFormat* format : kFormatsWithSignature) {
        if (format->matches_signature(prefix)) return format;
    }
    return declared_type == FileType::kTga && kTgaFormat.matches_signature(prefix) ? &kTgaFormat : nullptr;
}

/// Returns `decode(bytes, declared_type)` for `file`, and adds the path to the message of a DecodeError.
template <typename Decode>
auto decode_file(const std::filesystem::path& file, Decode decode) {
    try {
        return decode(read_input_file(file), get_file_type(file));
    } catch (const DecodeError& error) {
        throw Error("{}: {}", file.string(), error.what());
    }
}

}  // namespace

Bytes read_input_file(const std::filesystem::path& file, std::size_t max_byte_count) {
    try {
        return read_file_prefix(file, max_byte_count);
    } catch (const Error&) {
        const int error_number = access(file.c_str(), R_OK) != 0       ? errno
                                 : std::filesystem::is_directory(file) ? EISDIR
                                                                       : EIO;
        throw DecodeError(SkipReason::kUnreadable, std::generic_category().message(error_number));
    }
}

bool has_bytes_at(std::span<const std::uint8_t> bytes, std::size_t offset, std::string_view expected) {
    return bytes.size() >= offset && as_string_view(bytes).substr(offset).starts_with(expected);
}

bool has_image_signature(std::span<const std::uint8_t> prefix, FileType declared_type) {
    return has_heif_signature(prefix) || find_image_format(prefix, declared_type) != nullptr;
}

const ImageFormat& detect_image_format(std::span<const std::uint8_t> prefix, FileType declared_type) {
    if (const ImageFormat* format = find_image_format(prefix, declared_type)) return *format;
    if (prefix.empty()) throw DecodeError(SkipReason::kEmptyFile);
    if (has_heif_signature(prefix))
        throw DecodeError(SkipReason::kUnsupportedVariant, "HEIC or AVIF image; export it as JPEG");
    if (declared_type == FileType::kTga) throw DecodeError(SkipReason::kCorrupt, "TGA (invalid header)");
    throw DecodeError(SkipReason::kUnknownImageFormat);
}

Size validate_image_size(std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0) throw DecodeError(SkipReason::kNoPixels);
    if (std::max(width, height) > kMaxImageSide || width * height > kMaxImageMegapixels * 1'000'000) {
        throw DecodeError(SkipReason::kTooLarge,
                          std::format("{}x{} exceeds the limit of {} megapixels and {} pixels per side", width, height,
                                      kMaxImageMegapixels, kMaxImageSide));
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

Image<Rgb8> decode_image(std::span<const std::uint8_t> bytes, FileType declared_type) {
    const ImageFormat& format = detect_image_format(bytes, declared_type);
    return apply_orientation(format.decode(bytes, {}), format.parse_header(bytes).exif.orientation);
}

Image<Rgb8> read_image(const std::filesystem::path& file) {
    return decode_file(file, decode_image);
}

Image<Rgba8> read_image_with_alpha(const std::filesystem::path& file) {
    return decode_file(file, [](std::span<const std::uint8_t> bytes, FileType declared_type) {
        const ImageFormat& format = detect_image_format(bytes, declared_type);
        auto image = map_pixels(format.decode(bytes, {}), [](Rgb8 pixel) { return Rgba8(pixel, 255); });
        const auto alpha = format.decode_alpha != nullptr ? format.decode_alpha(bytes) : Image<std::uint8_t>();
        for (std::size_t i = 0; i < alpha.size().area(); ++i) image[i].a = alpha[i];
        return apply_orientation(std::move(image), format.parse_header(bytes).exif.orientation);
    });
}

Image<float> read_scalar_image(const std::filesystem::path& file) {
    return decode_file(file, [](std::span<const std::uint8_t> bytes, FileType declared_type) {
        if (has_pfm_signature(bytes)) return decode_pfm(bytes);
        const ImageFormat* format = find_image_format(bytes, declared_type);
        if (format == nullptr || format->decode_scalar == nullptr) {
            throw DecodeError(SkipReason::kUnsupportedVariant, "format for depth; use PNG, PNM or PFM");
        }
        return format->decode_scalar(bytes);
    });
}

int read_scalar_bit_depth(const std::filesystem::path& file) {
    return decode_file(file, [](std::span<const std::uint8_t> bytes, FileType declared_type) {
        constexpr int kFloatBitDepth = 32;
        return has_pfm_signature(bytes) ? kFloatBitDepth
                                        : detect_image_format(bytes, declared_type).parse_header(bytes).bit_depth;
    });
}

}  // namespace lume::media
