#include "analysis/timelapse/sun_path/capture_site.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "engine/core/error.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// An ambiguous or nonexistent local time gets the offset from before the change.
double get_zone_offset_seconds(const std::chrono::time_zone& zone, const media::CaptureMetadata& capture) {
    const std::chrono::local_seconds time{std::chrono::seconds(std::llround(*capture.clock_seconds))};
    return static_cast<double>(zone.get_info(time).first.offset.count());
}

std::vector<double> compute_zone_offsets(std::span<const media::CaptureMetadata> captures,
                                         const std::chrono::time_zone& zone, const TimeZoneOptions& options) {
    double zone_offset = get_zone_offset_seconds(zone, captures.front());
    std::vector<double> offsets(captures.size(), zone_offset);
    // Frames with offset tags were converted to the clock of the first frame when they were read.
    if (captures.front().utc_offset_seconds) return offsets;
    std::vector<double> intervals;
    for (std::size_t i = 1; i < captures.size(); ++i)
        intervals.push_back(*captures[i].clock_seconds - *captures[i - 1].clock_seconds);
    const double median_interval = math::compute_quantile(intervals, 0.5);
    for (std::size_t i = 1; i < captures.size(); ++i) {
        const bool is_continuous =
            intervals[i - 1] <= options.max_continuous_interval_seconds &&
            std::abs(intervals[i - 1] - median_interval) <= options.interval_tolerance * median_interval;
        const double change = get_zone_offset_seconds(zone, captures[i]) - zone_offset;
        zone_offset += change;
        offsets[i] = offsets[i - 1] + (is_continuous ? 0 : change);
    }
    return offsets;
}

}  // namespace

void parse_time_zone(std::string_view text, CaptureSite& site) {
    constexpr double kMaxOffsetHours = 14;
    // std::from_chars rejects a plus sign.
    const std::string_view number = text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
    double hours = 0;
    const auto [end, error] = std::from_chars(number.begin(), number.end(), hours);
    if (error == std::errc() && end == number.end() && std::abs(hours) <= kMaxOffsetHours) {
        site = {.location = site.location, .utc_offset_hours = hours};
        return;
    }
    try {
        site = {.location = site.location, .time_zone = std::chrono::locate_zone(text)};
    } catch (const std::runtime_error&) {
        throw Error("\"{0}\" is not a time zone; use hours from -{1} to {1}, or an IANA name such as Europe/Rome", text,
                    kMaxOffsetHours);
    }
}

std::optional<math::GeoCoordinate> find_location(std::span<const media::CaptureMetadata> captures,
                                                 const CaptureSite& site) {
    const auto geotagged = std::ranges::find_if(
        captures, [](const media::CaptureMetadata& capture) { return capture.location.has_value(); });
    return site.location || geotagged == captures.end() ? site.location : geotagged->location;
}

std::optional<std::vector<double>> compute_stated_utc_offsets(std::span<const media::CaptureMetadata> captures,
                                                              const CaptureSite& site, const TimeZoneOptions& options) {
    if (site.utc_offset_hours) {
        const std::chrono::duration<double, std::chrono::hours::period> offset(*site.utc_offset_hours);
        return std::vector(captures.size(), std::chrono::duration<double>(offset).count());
    }
    if (site.time_zone != nullptr) return compute_zone_offsets(captures, *site.time_zone, options);
    const std::optional<double> tagged_offset = captures.front().utc_offset_seconds;
    if (!tagged_offset) return {};
    return math::transform_to_vector(captures, [&](const media::CaptureMetadata& capture) {
        return capture.utc_offset_seconds.value_or(*tagged_offset);
    });
}

}  // namespace lume::timelapse
