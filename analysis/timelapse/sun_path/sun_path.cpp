#include "analysis/timelapse/sun_path/sun_path.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <ranges>

#include "analysis/timelapse/sun_path/time_units.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Returns each frame's offset in seconds if the clock is in the nautical time zone of `location`.
std::vector<double> make_nautical_utc_offsets(std::size_t frame_count, math::GeoCoordinate location) {
    constexpr double kTimeZoneDegrees = 15;
    std::vector<double> offsets(frame_count,
                                std::round(location.longitude_degrees / kTimeZoneDegrees) * kSecondsPerHour);
    return offsets;
}

/// Sets the positions of `path`, which has a location, and everything that follows from them.
void set_astronomical_positions(SunPath& path, std::span<const media::CaptureMetadata> captures,
                                std::span<const double> utc_offsets_seconds, const SunPathOptions& options) {
    path.positions.clear();
    for (const auto& [capture, offset_seconds] : std::views::zip(captures, utc_offsets_seconds))
        path.positions.push_back(
            math::compute_solar_position(*capture.clock_seconds - offset_seconds, path.location->longitude_degrees));
    const auto [lowest, highest] = std::ranges::minmax(path.positions, {}, &math::EquatorialDirection::declination);
    path.spans_seasons =
        highest.declination - lowest.declination > glm::radians(options.min_declination_span_degrees) &&
        compute_hour_angle_span_hours(path.positions) >= options.min_hour_angle_span_hours;
    path.radians_per_frame = compute_radians_per_frame(path.positions, options);
}

ClockCheck::Status classify_clock(bool is_stated, bool has_error, bool is_determined) {
    using enum ClockCheck::Status;
    if (is_stated) return has_error ? kContradicted : kStated;
    if (has_error) return is_determined ? kCorrected : kApproximatelyCorrected;
    return is_determined ? kConfirmed : kUnverified;
}

/// Adds or subtracts a day to bring an offset into the range of the world's time zones.
double wrap_utc_offset(double offset_seconds) {
    constexpr double kMinOffsetSeconds = -12 * kSecondsPerHour;
    constexpr double kMaxOffsetSeconds = 14 * kSecondsPerHour;
    if (offset_seconds >= kMinOffsetSeconds && offset_seconds <= kMaxOffsetSeconds) return offset_seconds;
    return std::remainder(offset_seconds, kHoursPerDay * kSecondsPerHour);
}

}  // namespace

float compute_hour_angle_span_hours(std::span<const math::EquatorialDirection> positions) {
    std::vector<float> angles = math::transform_to_vector(
        positions, [](math::EquatorialDirection sun) { return std::remainder(sun.hour_angle, 2 * shared::kPi); });
    if (angles.empty()) return 0;
    std::ranges::sort(angles);
    float max_gap = angles.front() + 2 * shared::kPi - angles.back();
    for (std::size_t i = 1; i < angles.size(); ++i) max_gap = std::max(max_gap, angles[i] - angles[i - 1]);
    return static_cast<float>(kHoursPerDay) * (1 - max_gap / (2 * shared::kPi));
}

bool has_plausible_timestamps(std::span<const media::CaptureMetadata> captures, const SunPathOptions& options) {
    return captures.back().get_real_time_seconds().value_or(0) - captures.front().get_real_time_seconds().value_or(0) >=
           options.min_timestamp_span_seconds;
}

float compute_radians_per_frame(std::span<const math::EquatorialDirection> positions, const SunPathOptions& options) {
    std::vector<float> steps;
    for (std::size_t i = 1; i < positions.size(); ++i)
        steps.push_back(std::remainder(positions[i].hour_angle - positions[i - 1].hour_angle, 2 * shared::kPi));
    std::erase_if(steps, [](float step) { return step <= 0; });
    return math::compute_quantile(steps, 0.5, options.default_radians_per_frame);
}

float compute_mean_hour_angle(const SunPath& path, std::span<const TimeBin> bins, std::span<const float> weights) {
    std::complex<float> sum;
    for (const auto& [bin, weight] : std::views::zip(bins, weights))
        sum += std::polar(weight, path.positions[static_cast<int>(bin.get_centre_frame())].hour_angle);
    return std::arg(sum);
}

std::optional<SunPath> compute_astronomical_sun_path(std::span<const media::CaptureMetadata> captures,
                                                     const CaptureSite& site, const SunPathOptions& options) {
    const std::optional<math::GeoCoordinate> location = find_location(captures, site);
    if (!location || !captures.front().clock_seconds || !has_plausible_timestamps(captures, options)) return {};
    SunPath path{.location = location,
                 .latitude_degrees = static_cast<float>(location->latitude_degrees),
                 .has_clock = true,
                 .has_true_velocity = true};
    set_astronomical_positions(path, captures,
                               compute_stated_utc_offsets(captures, site, options.time_zone)
                                   .value_or(make_nautical_utc_offsets(captures.size(), *location)),
                               options);
    return path;
}

bool verify_clock(SunPath& path, const BinnedSequence& sequence, const IlluminationCurves& curves,
                  const CaptureSite& site, const SunPathOptions& options) {
    const std::optional<std::vector<double>> stated_offsets =
        compute_stated_utc_offsets(sequence.captures, site, options.time_zone);
    const bool is_stated = stated_offsets.has_value();
    std::vector<double> offsets =
        stated_offsets.value_or(make_nautical_utc_offsets(sequence.captures.size(), *path.location));
    const ClockEstimate estimate =
        estimate_clock_errors(sequence, curves, *path.location, offsets, is_stated, options.clock);
    for (const auto& [offset_seconds, error_hours] : std::views::zip(offsets, estimate.error_hours))
        offset_seconds = wrap_utc_offset(offset_seconds + error_hours * kSecondsPerHour);
    const bool has_error = std::ranges::any_of(estimate.error_hours, [](float hours) { return hours != 0; });
    const auto [min_seconds, max_seconds] = std::ranges::minmax(offsets);
    path.clock_check = {classify_clock(is_stated, has_error, estimate.is_determined),
                        static_cast<float>(min_seconds / kSecondsPerHour),
                        static_cast<float>(max_seconds / kSecondsPerHour)};
    if (is_stated || !has_error) return false;
    set_astronomical_positions(path, sequence.captures, offsets, options);
    return true;
}

void assign_sun_positions(IlluminationCurves& curves, std::span<const TimeBin> bins, const SunPath& path,
                          const SunPathOptions& options) {
    for (const auto& [light, bin] : std::views::zip(curves.bins, bins)) {
        const std::span positions = std::span(path.positions).subspan(bin.first_frame, bin.frame_count);
        const float advance = positions.back().hour_angle - positions.front().hour_angle;
        light.sun_position = {positions.front().hour_angle + std::remainder(advance, 2 * shared::kPi) / 2,
                              positions.front().declination};
        // A bin that contains a cut between two days shows an evening and a morning, but not the time between them.
        const auto next_cut = std::ranges::upper_bound(path.cut_frames, bin.first_frame);
        if (next_cut != path.cut_frames.end() && *next_cut < bin.first_frame + bin.frame_count)
            light.sun_position = positions[positions.size() / 2];
    }
    curves.centre_hour_angle = compute_mean_hour_angle(
        path, bins, math::transform_to_vector(curves.bins, [&](const BinIllumination& bin) {
            return std::min(bin.get_sun_to_sky_ratio(), 1.0F) + options.overcast_bin_weight * bin.daylight_weight;
        }));
}

}  // namespace lume::timelapse
