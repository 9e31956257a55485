#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "engine/media/image/icc.h"
#include "engine/media/image/image_format.h"

namespace lume::media {
namespace {

/// libtiff opened on bytes in memory.
class TiffFile {
public:
    explicit TiffFile(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        const TIFFErrorHandlerExtR ignore_message = [](auto...) { return 1; };
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore_message, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore_message, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 1 << 30);
        tiff_.reset(TIFFClientOpenExt(
            "", "r", this, read_bytes, read_bytes, seek_position, [](thandle_t) { return 0; }, get_byte_count, nullptr,
            nullptr, options.get()));
        // A first directory that holds a reduced-resolution preview indicates a RAW file.
        if (!tiff_ || (get_field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
            throw DecodeError(SkipReason::kCorrupt, "TIFF, or RAW from an unknown camera");
        }
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// Returns zero if the current directory lacks `tag`.
    template <typename Value>
    [[nodiscard]] Value get_field(std::uint32_t tag) const {
        Value value{};
        TIFFGetField(get(), tag, &value);
        return value;
    }

    [[nodiscard]] std::string_view get_text(std::uint32_t tag) const {
        const char* value = get_field<const char*>(tag);
        return value != nullptr ? value : "";
    }

    [[nodiscard]] Size size() const {
        return validate_image_size(get_field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   get_field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    }

    [[nodiscard]] int orientation() const {
        return std::clamp<int>(get_field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
    }

private:
    static tmsize_t read_bytes(thandle_t handle, tdata_t destination, tmsize_t count) {
        auto& file = *static_cast<TiffFile*>(handle);
        const auto unread_bytes = file.bytes_.subspan(std::min<std::size_t>(file.position_, file.bytes_.size()));
        const std::size_t read_count = std::min<std::size_t>(count, unread_bytes.size());
        std::memcpy(destination, unread_bytes.data(), read_count);
        file.position_ += read_count;
        return static_cast<tmsize_t>(read_count);
    }

    static toff_t seek_position(thandle_t handle, toff_t offset, int origin) {
        toff_t& position = static_cast<TiffFile*>(handle)->position_;
        return position = offset + (origin == SEEK_CUR ? position : origin == SEEK_END ? get_byte_count(handle) : 0);
    }

    static toff_t get_byte_count(thandle_t handle) { return static_cast<TiffFile*>(handle)->bytes_.size(); }

    std::span<const std::uint8_t> bytes_;
    toff_t position_ = 0;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

ImageHeader parse_tiff_header(std::span<const std::uint8_t> prefix) {
    if (has_raw_sensor_data(prefix)) return kRawFormat.parse_header(prefix);
    const TiffFile file(prefix);
    ImageHeader header{file.size(), {.orientation = file.orientation()}};
    const auto exif_offset = file.get_field<std::uint64_t>(TIFFTAG_EXIFIFD);
    const auto gps_offset = file.get_field<std::uint64_t>(TIFFTAG_GPSIFD);
    if (std::max(exif_offset, gps_offset) >= prefix.size()) throw DecodeError(SkipReason::kTruncated, "TIFF");
    if (exif_offset != 0 && TIFFReadEXIFDirectory(file.get(), exif_offset) != 0) {
        set_exif_timestamp(header.exif, file.get_text(EXIFTAG_DATETIMEORIGINAL),
                           file.get_text(EXIFTAG_SUBSECTIMEORIGINAL), file.get_text(EXIFTAG_OFFSETTIMEORIGINAL));
    }
    if (gps_offset != 0 && TIFFReadGPSDirectory(file.get(), gps_offset) != 0) {
        const auto read_gps_angle = [&](std::uint32_t tag) {
            const auto* components = file.get_field<const double*>(tag);
            return components != nullptr
                       ? GpsAngle{{components[0], components[1], components[2]}, file.get_text(tag - 1).data()[0]}
                       : GpsAngle{};
        };
        header.exif.location = to_geo_coordinate(read_gps_angle(GPSTAG_LATITUDE), read_gps_angle(GPSTAG_LONGITUDE));
    }
    return header;
}

/// Whether `file` can be read at 16 bits. Editors export such files in wide gamuts, which would band if quantised to 8
/// bits before the conversion to sRGB.
bool is_interleaved_rgb16(const TiffFile& file) {
    const auto get_short = [&](std::uint32_t tag) { return file.get_field<std::uint16_t>(tag); };
    return get_short(TIFFTAG_BITSPERSAMPLE) == 16 && get_short(TIFFTAG_SAMPLEFORMAT) <= SAMPLEFORMAT_UINT &&
           get_short(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB && get_short(TIFFTAG_SAMPLESPERPIXEL) >= 3 &&
           get_short(TIFFTAG_SAMPLESPERPIXEL) <= 4 && get_short(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE &&
           TIFFIsTiled(file.get()) == 0;
}

Image<Rgb16> read_rgb16(const TiffFile& file) {
    Image<Rgb16> image(file.size());
    const int channel_count = file.get_field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    std::vector<std::uint16_t> scanline(image.width() * channel_count);
    for (int y = 0; y < image.height(); ++y) {
        if (TIFFReadScanline(file.get(), scanline.data(), y, 0) < 0) throw DecodeError(SkipReason::kCorrupt, "TIFF");
        for (int x = 0; x < image.width(); ++x)
            image(x, y) = {scanline[x * channel_count], scanline[x * channel_count + 1],
                           scanline[x * channel_count + 2]};
    }
    return image;
}

Image<Rgb8> decode_tiff(std::span<const std::uint8_t> bytes, DecodeHints&& hints) {
    if (has_raw_sensor_data(bytes)) return kRawFormat.decode(bytes, std::move(hints));
    const TiffFile file(bytes);
    std::uint32_t profile_size = 0;
    const std::uint8_t* profile = nullptr;
    TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &profile_size, &profile);
    if (is_interleaved_rgb16(file)) return convert_to_srgb8(read_rgb16(file), {profile, profile_size});
    std::array<char, 1024> message{};
    if (TIFFRGBAImageOK(file.get(), message.data()) == 0)
        throw DecodeError(SkipReason::kUnsupportedVariant, "TIFF pixel format; save it as 8- or 16-bit RGB");
    Image<std::uint32_t> packed(file.size());
    // Requesting the file's own orientation returns the rows in stored order.
    if (TIFFReadRGBAImageOriented(file.get(), packed.width(), packed.height(), &packed[0], file.orientation(), 1) ==
        0) {
        throw DecodeError(SkipReason::kCorrupt, "TIFF");
    }
    auto image =
        map_pixels(packed, [](std::uint32_t pixel) { return Rgb8(TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)); });
    convert_to_srgb(image, {profile, profile_size});
    return image;
}

bool has_tiff_signature(std::span<const std::uint8_t> prefix) {
    using namespace std::string_view_literals;
    return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                               [&](auto signature) { return has_bytes_at(prefix, 0, signature); });
}

}  // namespace

const ImageFormat kTiffFormat{.matches_signature = has_tiff_signature,
                              .parse_header = parse_tiff_header,
                              .decode = decode_tiff,
                              .header_bytes = 1 << 20};

}  // namespace lume::media
