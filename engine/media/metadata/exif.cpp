#include "engine/media/metadata/exif.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <format>
#include <memory>
#include <string>

#include "engine/media/metadata/position_privacy.h"
#include "engine/media/metadata/timestamp.h"

namespace lume::media {
namespace {

using ExifHandle = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;
constexpr std::array<std::uint8_t, 6> kExifPrefix{'E', 'x', 'i', 'f', 0, 0};

const ExifEntry* find_entry(const ExifData& data, ExifIfd ifd, int tag, ExifFormat format, unsigned count) {
    const ExifEntry* entry = exif_content_get_entry(data.ifd[ifd], static_cast<ExifTag>(tag));
    const bool is_valid = entry != nullptr && entry->format == format && entry->data != nullptr &&
                          entry->size >= count * exif_format_get_size(format);
    return is_valid ? entry : nullptr;
}

std::string_view get_text_entry(const ExifData& data, ExifIfd ifd, int tag) {
    const ExifEntry* entry = find_entry(data, ifd, tag, EXIF_FORMAT_ASCII, 1);
    return entry != nullptr ? std::string_view(reinterpret_cast<const char*>(entry->data), entry->size) : "";
}

/// The GPS IFD stores degrees, minutes and seconds under `tag`, and the hemisphere under `tag` - 1.
GpsAngle get_gps_angle(ExifData& data, int tag) {
    const ExifEntry* entry = find_entry(data, EXIF_IFD_GPS, tag, EXIF_FORMAT_RATIONAL, 3);
    const std::string_view hemisphere = get_text_entry(data, EXIF_IFD_GPS, tag - 1);
    if (entry == nullptr || hemisphere.empty()) return {};
    GpsAngle angle{.hemisphere = hemisphere[0]};
    for (int part = 0; part < 3; ++part) {
        const ExifRational value = exif_get_rational(entry->data + 8 * part, exif_data_get_byte_order(&data));
        if (value.denominator != 0) angle.degrees_minutes_seconds[part] = 1.0 * value.numerator / value.denominator;
    }
    return angle;
}

std::uint8_t* add_entry(ExifData& data, ExifIfd ifd, int tag, ExifFormat format, std::size_t count) {
    ExifEntry* entry = exif_entry_new();
    entry->tag = static_cast<ExifTag>(tag);
    entry->format = format;
    entry->components = count;
    entry->size = static_cast<unsigned>(count * exif_format_get_size(format));
    entry->data = static_cast<std::uint8_t*>(std::calloc(entry->size, 1));
    exif_content_add_entry(data.ifd[ifd], entry);
    std::uint8_t* value = entry->data;
    exif_entry_unref(entry);
    return value;
}

void add_text_entry(ExifData& data, ExifIfd ifd, int tag, std::string_view text) {
    std::ranges::copy(text, add_entry(data, ifd, tag, EXIF_FORMAT_ASCII, text.size() + 1));
}

void add_gps_angle(ExifData& data, int tag, double degrees, std::string_view hemispheres) {
    add_text_entry(data, EXIF_IFD_GPS, tag - 1, hemispheres.substr(degrees < 0 ? 1 : 0, 1));
    std::uint8_t* value = add_entry(data, EXIF_IFD_GPS, tag, EXIF_FORMAT_RATIONAL, 3);
    const auto milliarcseconds = static_cast<ExifLong>(std::lround(std::abs(degrees) * 3600e3));
    const std::array<ExifRational, 3> parts{
        {{milliarcseconds / 3600000, 1}, {milliarcseconds / 60000 % 60, 1}, {milliarcseconds % 60000, 1000}}};
    for (int i = 0; i < 3; ++i) exif_set_rational(value + 8 * i, exif_data_get_byte_order(&data), parts[i]);
}

}  // namespace

std::optional<math::GeoCoordinate> to_geo_coordinate(const GpsAngle& latitude, const GpsAngle& longitude) {
    const auto to_degrees = [](const GpsAngle& angle) {
        const double magnitude = angle.degrees_minutes_seconds[0] + angle.degrees_minutes_seconds[1] / 60 +
                                 angle.degrees_minutes_seconds[2] / 3600;
        return angle.hemisphere == 'S' || angle.hemisphere == 'W' ? -magnitude : magnitude;
    };
    const math::GeoCoordinate position{to_degrees(latitude), to_degrees(longitude)};
    // A receiver with no fix writes zeros.
    const bool has_fix = latitude.hemisphere != 0 && longitude.hemisphere != 0 &&
                         (position.latitude_degrees != 0 || position.longitude_degrees != 0);
    return has_fix && std::abs(position.latitude_degrees) <= 90 && std::abs(position.longitude_degrees) <= 180
               ? std::optional(round_position(position))
               : std::nullopt;
}

void set_exif_timestamp(Exif& exif, std::string_view date_time, std::string_view subseconds,
                        std::string_view utc_offset) {
    exif.clock_seconds = parse_timestamp(date_time).transform(to_clock_seconds);
    if (!exif.clock_seconds) return;
    double digit_weight = 1;
    for (const char digit : subseconds) {
        if (digit >= '0' && digit <= '9') *exif.clock_seconds += (digit - '0') * (digit_weight /= 10);
    }
    if (const auto offset = parse_utc_offset(utc_offset)) exif.utc_offset_seconds = FractionalSeconds(*offset).count();
}

Exif decode_exif(std::span<const std::uint8_t> block) {
    if (block.size() < kExifPrefix.size()) return {};
    Bytes prefixed(block.begin(), block.end());
    if (block[0] != 'E') prefixed.insert(prefixed.begin(), kExifPrefix.begin(), kExifPrefix.end());
    const ExifHandle data(exif_data_new(), exif_data_unref);
    // With this option, libexif would add default values for missing tags.
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data.get(), prefixed.data(), static_cast<unsigned>(prefixed.size()));

    Exif exif;
    if (const ExifEntry* entry = find_entry(*data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, EXIF_FORMAT_SHORT, 1)) {
        const int value = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
        if (value >= 1 && value <= 8) exif.orientation = value;
    }
    // DateTime is ignored, since editors set it to the time of saving.
    for (const int tag : {EXIF_TAG_DATE_TIME_ORIGINAL, EXIF_TAG_DATE_TIME_DIGITIZED}) {
        if (exif.clock_seconds) break;
        set_exif_timestamp(exif, get_text_entry(*data, EXIF_IFD_EXIF, tag),
                           get_text_entry(*data, EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL),
                           get_text_entry(*data, EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL));
    }
    exif.location =
        to_geo_coordinate(get_gps_angle(*data, EXIF_TAG_GPS_LATITUDE), get_gps_angle(*data, EXIF_TAG_GPS_LONGITUDE));
    exif.is_adobe_rgb =
        get_text_entry(*data, EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX).starts_with("R03");
    return exif;
}

Bytes encode_exif(const Exif& exif) {
    const ExifHandle data(exif_data_new(), exif_data_unref);
    exif_set_short(add_entry(*data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, EXIF_FORMAT_SHORT, 1),
                   exif_data_get_byte_order(data.get()), static_cast<ExifShort>(exif.orientation));
    if (exif.clock_seconds) {
        add_text_entry(*data, EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL, format_exif_timestamp(*exif.clock_seconds));
    }
    if (exif.utc_offset_seconds) {
        const auto offset = std::chrono::round<std::chrono::minutes>(FractionalSeconds(*exif.utc_offset_seconds));
        add_text_entry(*data, EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL,
                       std::format("{}{:%H:%M}", offset.count() < 0 ? "" : "+", offset));
    }
    if (exif.location) {
        add_gps_angle(*data, EXIF_TAG_GPS_LATITUDE, exif.location->latitude_degrees, "NS");
        add_gps_angle(*data, EXIF_TAG_GPS_LONGITUDE, exif.location->longitude_degrees, "EW");
    }
    if (exif.is_adobe_rgb) add_text_entry(*data, EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX, "R03");
    std::uint8_t* block = nullptr;
    unsigned size = 0;
    exif_data_save_data(data.get(), &block, &size);
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> owner(block, std::free);
    return {block, block + size};
}

}  // namespace lume::media
