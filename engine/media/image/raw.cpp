#include <libraw/libraw.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <format>
#include <memory>
#include <string>

#include "engine/media/image/image_format.h"

namespace lume::media {
namespace {

void check_raw_status(int status) {
    if (status != LIBRAW_SUCCESS)
        throw DecodeError(SkipReason::kCorrupt,
                          std::format("RAW, or from an unknown camera ({})", libraw_strerror(status)));
}

/// LibRaw opened on bytes in memory. `status` is the result of opening.
class RawFile {
public:
    explicit RawFile(std::span<const std::uint8_t> bytes) {
        raw->set_dataerror_handler([](auto...) {}, nullptr);
        raw->set_exifparser_handler(record_time_tag, this);
        status = raw->open_buffer(const_cast<std::uint8_t*>(bytes.data()), bytes.size());
    }
    RawFile(const RawFile&) = delete;
    RawFile& operator=(const RawFile&) = delete;

    /// On the heap, since the object takes nearly a megabyte.
    std::unique_ptr<LibRaw> raw = std::make_unique<LibRaw>();
    int status = LIBRAW_SUCCESS;
    std::string date_time;
    std::string subseconds;
    std::string utc_offset;

private:
    /// LibRaw's EXIF callback. Its own timestamp has no subseconds or UTC offset, and depends on the host's time zone.
    static void record_time_tag(void* context, int tag, int /*type*/, int length, unsigned /*order*/, void* stream,
                                INT64 /*base*/) {
        constexpr int kDateTimeOriginalTag = 0x9003;
        constexpr int kSubSecTimeOriginalTag = 0x9291;
        constexpr int kOffsetTimeOriginalTag = 0x9011;
        constexpr int kMaxTextBytes = 32;
        auto& file = *static_cast<RawFile*>(context);
        std::string* text = tag == kDateTimeOriginalTag     ? &file.date_time
                            : tag == kSubSecTimeOriginalTag ? &file.subseconds
                            : tag == kOffsetTimeOriginalTag ? &file.utc_offset
                                                            : nullptr;
        if (text == nullptr) return;
        text->resize(std::clamp(length, 0, kMaxTextBytes));
        static_cast<LibRaw_abstract_datastream*>(stream)->read(text->data(), 1, text->size());
    }
};

ImageHeader parse_raw_header(std::span<const std::uint8_t> prefix) {
    const RawFile file(prefix);
    check_raw_status(file.status);
    libraw_data_t& data = file.raw->imgdata;
    constexpr std::array kOrientationByFlip{1, 2, 4, 3, 5, 8, 6, 7};
    ImageHeader header{.exif = {.orientation = kOrientationByFlip[data.sizes.flip & 7]}, .is_raw = true};
    data.params.user_flip = 0;
    check_raw_status(file.raw->adjust_sizes_info_only());
    header.size = validate_image_size(data.sizes.iwidth, data.sizes.iheight);
    set_exif_timestamp(header.exif, file.date_time, file.subseconds, file.utc_offset);
    if (std::tm local_time{}; !header.exif.clock_seconds && data.other.timestamp > 0 &&
                              localtime_r(&data.other.timestamp, &local_time) != nullptr) {
        header.exif.clock_seconds = static_cast<double>(timegm(&local_time));
    }
    const libraw_gps_info_t& gps = data.other.parsed_gps;
    header.exif.location = to_geo_coordinate({{gps.latitude[0], gps.latitude[1], gps.latitude[2]}, gps.latref},
                                             {{gps.longitude[0], gps.longitude[1], gps.longitude[2]}, gps.longref});
    return header;
}

Image<Rgb8> decode_raw(std::span<const std::uint8_t> bytes, DecodeHints&& hints) {
    const RawFile file(bytes);
    check_raw_status(file.status);
    LibRaw& raw = *file.raw;
    const Size size = validate_image_size(raw.imgdata.sizes.width, raw.imgdata.sizes.height);
    libraw_output_params_t& params = raw.imgdata.params;
    params.half_size = std::max(size.width, size.height) / 2 >= hints.min_long_side ? 1 : 0;
    params.user_qual = 2;  // Patterned pixel grouping demosaics several times faster than the default.
    params.user_flip = 0;
    params.use_camera_wb = 1;
    // Content-dependent brightness would make the sequence flicker.
    params.no_auto_bright = 1;
    params.adjust_maximum_thr = 0;
    // The sRGB transfer function.
    params.gamm[0] = 1 / 2.4;
    params.gamm[1] = 12.92;
    check_raw_status(raw.unpack());
    if (raw.error_count() > 0) throw DecodeError(SkipReason::kCorrupt, "RAW");
    check_raw_status(raw.dcraw_process());
    Size developed_size;
    int channel_count = 0;
    int bit_depth = 0;
    raw.get_mem_image_format(&developed_size.width, &developed_size.height, &channel_count, &bit_depth);
    if (channel_count == 1) {
        Image<std::uint8_t> grey(developed_size);
        check_raw_status(raw.copy_mem_image(&grey[0], developed_size.width, 0));
        return map_pixels(grey, [](std::uint8_t value) { return Rgb8(value); });
    }
    if (channel_count != 3)
        throw DecodeError(SkipReason::kUnsupportedVariant,
                          std::format("RAW file with {} colour channels; develop it first", channel_count));
    Image<Rgb8> image(developed_size);
    check_raw_status(raw.copy_mem_image(&image[0], 3 * developed_size.width, 0));
    return image;
}

/// The RAW formats without a TIFF signature: Canon CR3 and CRW, Fujifilm, Olympus and Panasonic.
bool has_raw_signature(std::span<const std::uint8_t> prefix) {
    return has_bytes_at(prefix, 4, "ftypcrx") || has_bytes_at(prefix, 6, "HEAPCCDR") ||
           has_bytes_at(prefix, 0, "FUJIFILM") || has_bytes_at(prefix, 0, "IIR") || has_bytes_at(prefix, 0, "MMOR") ||
           has_bytes_at(prefix, 0, "IIU");
}

}  // namespace

const ImageFormat kRawFormat{.matches_signature = has_raw_signature,
                             .parse_header = parse_raw_header,
                             .decode = decode_raw,
                             .header_bytes = 1 << 20};

bool has_raw_sensor_data(std::span<const std::uint8_t> tiff) {
    const RawFile file(tiff);
    const libraw_iparams_t& camera = file.raw->imgdata.idata;
    // LibRaw also opens an exported TIFF that retains the camera's name, but that has no colour filter array.
    return file.status == LIBRAW_SUCCESS &&
           (camera.filters != 0 || camera.dng_version != 0 || has_bytes_at(tiff, 8, "CR\x02"));
}

}  // namespace lume::media
