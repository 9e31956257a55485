#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace lume::media {

using FractionalSeconds = std::chrono::duration<double>;
/// A time on a camera's clock, in an unspecified time zone.
using CameraTime = std::chrono::local_time<FractionalSeconds>;

/// Conversions from and to the seconds since 1970 that Exif and CaptureMetadata store.
[[nodiscard]] inline CameraTime to_camera_time(double clock_seconds) {
    return CameraTime(FractionalSeconds(clock_seconds));
}
[[nodiscard]] inline double to_clock_seconds(CameraTime time) {
    return time.time_since_epoch().count();
}

[[nodiscard]] inline FractionalSeconds get_time_of_day(CameraTime time) {
    return time - std::chrono::floor<std::chrono::days>(time);
}

enum class DateOrder { kYearFirst, kDayFirst, kMonthFirst };

/// Parses the first date and time in `text`. Accepts the EXIF format and those of file names: 20240621_143000,
/// 2024-06-21T14.30.00, 2024/06/21/1430, 2024-06-21 at 2.30.00 PM.
[[nodiscard]] std::optional<CameraTime> parse_timestamp(std::string_view text, DateOrder order = DateOrder::kYearFirst);

/// Parses an offset such as "+02:00".
[[nodiscard]] std::optional<std::chrono::minutes> parse_utc_offset(std::string_view text);

/// Formats seconds since 1970 as "2024:06:21 14:30:00".
[[nodiscard]] std::string format_exif_timestamp(double clock_seconds);

}  // namespace lume::media
