#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "engine/core/files.h"
#include "engine/math/geo_coordinate.h"

namespace lume::media {

/// The EXIF fields that affect decoding and timing.
struct Exif {
    /// The TIFF orientation, 1 to 8; 1 is upright.
    int orientation = 1;
    /// Seconds since 1970 in the camera's local time.
    std::optional<double> clock_seconds;
    /// Local time minus UTC.
    std::optional<double> utc_offset_seconds;
    std::optional<math::GeoCoordinate> location;
    bool is_adobe_rgb = false;
};

/// A latitude or longitude as EXIF stores it. `hemisphere` is N, S, E or W, or 0 if absent.
struct GpsAngle {
    std::array<double, 3> degrees_minutes_seconds{};
    char hemisphere = 0;
};

/// Returns the position after round_position(), or nothing if it is invalid or the receiver had no fix.
[[nodiscard]] std::optional<math::GeoCoordinate> to_geo_coordinate(const GpsAngle& latitude, const GpsAngle& longitude);

/// Sets the times of `exif` from the values of DateTimeOriginal, SubSecTimeOriginal and OffsetTimeOriginal.
void set_exif_timestamp(Exif& exif, std::string_view date_time, std::string_view subseconds,
                        std::string_view utc_offset);

/// Parses `block`, with or without its "Exif" prefix. Missing or invalid fields keep their defaults.
[[nodiscard]] Exif decode_exif(std::span<const std::uint8_t> block);
[[nodiscard]] Bytes encode_exif(const Exif& exif);

}  // namespace lume::media
