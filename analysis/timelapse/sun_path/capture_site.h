#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/media/sequence/frame_source.h"

namespace lume::timelapse {

/// The camera's location and clock offset as given by the user. Each overrides the files' metadata.
struct CaptureSite {
    std::optional<math::GeoCoordinate> location;
    /// How far the camera's clock is ahead of UTC in every frame. Overrides `time_zone`.
    std::optional<double> utc_offset_hours;
    /// The zone that the camera's clock follows, including its summer time.
    const std::chrono::time_zone* time_zone = nullptr;
};

/// Sets the clock of `site` from `text`: hours ahead of UTC from -14 to 14, or an IANA zone name such as
/// "Europe/Rome". Throws if it is neither.
void parse_time_zone(std::string_view text, CaptureSite& site);

/// Returns the location in `site`, or else that of the first geotagged frame.
[[nodiscard]] std::optional<math::GeoCoordinate> find_location(std::span<const media::CaptureMetadata> captures,
                                                               const CaptureSite& site);

/// Detection of a change of summer time that is already undone in CaptureMetadata::clock_seconds.
struct TimeZoneOptions {
    /// The clock is continuous across a change if the interval there is within this fraction of the median interval,
    /// and is no longer than `max_continuous_interval_seconds`.
    double interval_tolerance = 0.2;
    double max_continuous_interval_seconds = 3 * 3600;
};

/// Returns how many seconds each frame's clock is ahead of UTC according to `site` or else the files, or none if
/// neither states it. Every frame must have `clock_seconds`.
[[nodiscard]] std::optional<std::vector<double>> compute_stated_utc_offsets(
    std::span<const media::CaptureMetadata> captures, const CaptureSite& site, const TimeZoneOptions& options = {});

}  // namespace lume::timelapse
