#include "analysis/timelapse/sun_path/nominal_path.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "analysis/timelapse/sun_path/time_units.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

constexpr double kSolarRevolutionRadians = kRadiansPerHour * kHoursPerDay;
/// The hour angle of sunset at zero declination.
constexpr double kEquinoxSunsetRadians = kSolarRevolutionRadians / 4;

/// Returns each frame's time: true seconds if `has_timestamps`, or else video seconds, or else its index.
std::vector<double> get_frame_times(std::span<const media::CaptureMetadata> captures, bool has_timestamps) {
    std::vector<double> times;
    times.reserve(captures.size());
    for (const media::CaptureMetadata& capture : captures)
        times.push_back(has_timestamps ? *capture.get_real_time_seconds()
                                       : capture.video_seconds.value_or(times.size()));
    return times;
}

/// Returns the velocity in radians per unit of `times` for footage with no timestamps.
double estimate_angular_velocity(std::span<const DaylightInterval> days, std::span<const double> times,
                                 float daylight_radians) {
    // Avoids division by zero when a single frame is daylight.
    constexpr double kMinDayLength = 1e-3;
    const auto get_length = [&](const DaylightInterval& day) {
        return std::max(times[day.end.daylight_frame] - times[day.start.daylight_frame], kMinDayLength);
    };
    if (days.size() == 1) return daylight_radians / get_length(days.front());
    // A period is a night plus the next day. The last day may be truncated, so the one before it is used instead.
    std::vector<double> periods;
    for (std::size_t i = 1; i < days.size(); ++i)
        periods.push_back(times[days[i].start.daylight_frame] - times[days[i - 1].end.daylight_frame] +
                          get_length(days[i + 1 < days.size() ? i : i - 1]));
    return kSolarRevolutionRadians / std::max(math::compute_quantile(periods, 0.5), get_length(days.front()));
}

/// Returns hour angles from an arbitrary origin, with `daylight_radians` over the longest of `days`.
std::vector<double> compute_joined_hour_angles(std::span<const JoinedDay> days, float daylight_radians) {
    const auto get_length = [](const JoinedDay& day) { return day.last_frame - day.first_frame; };
    const JoinedDay longest = std::ranges::max(days, {}, get_length);
    const double radians_per_frame = daylight_radians / static_cast<double>(get_length(longest));
    const double noon_frame = (longest.first_frame + longest.last_frame) / 2.0;
    std::vector<double> hour_angles;
    for (const JoinedDay& day : days) {
        for (int frame = day.first_frame; frame <= day.last_frame; ++frame)
            hour_angles.push_back((frame - day.lag_frames - noon_frame) * radians_per_frame);
    }
    return hour_angles;
}

/// The hour angles of noon and of sunset less noon, in radians.
struct NominalDay {
    double noon = 0;
    double half_length = kEquinoxSunsetRadians;
};

/// Returns the hour angle at which the sun crosses the horizon near `limit`, or that of `limit` itself if it is not a
/// twilight. `inward_sign` is 1 at dawn and -1 at dusk.
double locate_horizon(const DaylightLimit& limit, double inward_sign, std::span<const double> hour_angles,
                      const NominalPathOptions& options) {
    const double outermost = hour_angles[limit.daylight_frame];
    if (!limit.is_twilight() || !limit.sunlit_frame) return outermost;
    const double twilight =
        std::abs(hour_angles[*limit.sunlit_frame] - outermost) - glm::radians(options.direct_sun_delay_degrees);
    const double max_twilight = glm::radians(options.max_twilight_degrees);
    return outermost + inward_sign * (limit.adjoins_night ? std::min(twilight, max_twilight) : twilight);
}

/// Returns the day that the observed sunrises and sunsets bound, or none if the footage shows neither. `hour_angles`
/// are not wrapped.
std::optional<NominalDay> fit_nominal_day(std::span<const DaylightInterval> days, std::span<const double> hour_angles,
                                          const NominalPathOptions& options) {
    std::vector<double> sunrises;
    std::vector<double> sunsets;
    double longest_daylight = 0;
    double max_length = 0;
    for (const DaylightInterval& day : days)
        max_length = std::max(max_length, hour_angles[day.end.daylight_frame] - hour_angles[day.start.daylight_frame]);
    // Each day's angles are reduced by the whole revolutions since the first day.
    const auto get_centre = [&](const DaylightInterval& day) {
        return (hour_angles[day.start.daylight_frame] + hour_angles[day.end.daylight_frame]) / 2;
    };
    for (const DaylightInterval& day : days) {
        const double revolutions = kSolarRevolutionRadians *
                                   std::round((get_centre(day) - get_centre(days.front())) / kSolarRevolutionRadians);
        const double start = locate_horizon(day.start, 1, hour_angles, options);
        const double end = locate_horizon(day.end, -1, hour_angles, options);
        // Timestamped footage can skip a night, so that one interval holds several days.
        if (end - start >= kSolarRevolutionRadians || end - start < options.min_day_fraction * max_length) continue;
        if (day.start.is_twilight()) sunrises.push_back(start - revolutions);
        if (day.end.is_twilight()) sunsets.push_back(end - revolutions);
        longest_daylight = std::max(longest_daylight, end - start);
    }
    if (sunrises.empty() && sunsets.empty()) return {};
    const double sunrise = math::compute_quantile(sunrises, 0.5);
    const double sunset = math::compute_quantile(sunsets, 0.5);
    const double default_half_length = std::max(kEquinoxSunsetRadians, longest_daylight / 2);
    if (sunsets.empty()) return NominalDay{sunrise + default_half_length, default_half_length};
    if (sunrises.empty()) return NominalDay{sunset - default_half_length, default_half_length};
    return NominalDay{(sunrise + sunset) / 2, std::abs(sunset - sunrise) / 2};
}

/// Sets the latitude and positions of `path` so that the sun rises and sets as in `day`, by the sunrise equation
/// cos(half_length) = -tan(latitude) tan(declination).
void set_nominal_positions(SunPath& path, std::span<const double> hour_angles, NominalDay day,
                           const NominalPathOptions& options) {
    constexpr double kObliquityRadians = glm::radians(23.44);
    const double tangent_product = std::sin(day.half_length - kEquinoxSunsetRadians);
    const auto min_latitude_degrees =
        static_cast<float>(glm::degrees(std::atan(std::abs(tangent_product) / std::tan(kObliquityRadians))));
    path.latitude_degrees = std::clamp(min_latitude_degrees, options.latitude_degrees, options.max_latitude_degrees);
    const double declination = std::clamp(std::atan(tangent_product / std::tan(glm::radians(path.latitude_degrees))),
                                          -kObliquityRadians, kObliquityRadians);
    path.positions = math::transform_to_vector(hour_angles, [&](double hour_angle) {
        return math::EquatorialDirection{
            static_cast<float>(std::remainder(hour_angle - day.noon, kSolarRevolutionRadians)),
            static_cast<float>(declination)};
    });
}

/// The nominal path of footage that has timestamps but no location.
SunPath make_timestamped_path(const BinnedSequence& sequence, const IlluminationCurves& curves,
                              const NominalPathOptions& options) {
    const std::vector<double> times = get_frame_times(sequence.captures, true);
    const double first_hour_angle = math::compute_solar_position(times.front(), 0).hour_angle;
    const std::vector<double> hour_angles = math::transform_to_vector(times, [&](double seconds) {
        return first_hour_angle + (seconds - times.front()) / kSecondsPerHour * kRadiansPerHour;
    });
    SunPath path{.has_clock = sequence.captures.front().clock_seconds.has_value(), .has_true_velocity = true};
    set_nominal_positions(path, hour_angles, {}, options);
    // The clock's time zone is unknown, so the daylight defines noon wherever it is the better estimate.
    const float daylight_centre = compute_mean_hour_angle(
        path, sequence.bins, math::transform_to_vector(curves.bins, &BinIllumination::daylight_weight));
    const bool spans_full_day =
        times.back() - times.front() > options.min_full_day_span_days * kHoursPerDay * kSecondsPerHour;
    if (path.has_clock && !spans_full_day && std::abs(daylight_centre) <= options.max_noon_offset_radians) return path;
    const std::vector<DaylightInterval> days = find_daylight_intervals(sequence, curves, times, options.intervals);
    set_nominal_positions(path, hour_angles,
                          fit_nominal_day(days, hour_angles, options).value_or(NominalDay{.noon = daylight_centre}),
                          options);
    return path;
}

/// The nominal path of footage that has no usable timestamps.
SunPath make_constant_velocity_path(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                    float daylight_radians, const NominalPathOptions& options) {
    const std::vector<double> times = get_frame_times(sequence.captures, false);
    const std::vector<DaylightInterval> days = find_daylight_intervals(sequence, curves, times, options.intervals);
    SunPath path{.has_assumed_velocity = days.size() == 1,
                 .spans_dawn_to_dusk = days.front().start.is_twilight() && days.front().end.is_twilight()};
    // Without a sunrise or a sunset, the day is centred on the footage and contains all of it.
    NominalDay centred_day{.half_length = std::max<double>(kEquinoxSunsetRadians, daylight_radians / 2)};
    if (days.size() == 1) {
        if (const std::vector<JoinedDay> joined = find_joined_days(sequence, curves, options.cuts); !joined.empty()) {
            path.spans_dawn_to_dusk = true;
            path.cut_frames = math::transform_to_vector(std::span(joined).subspan(1), &JoinedDay::first_frame);
            set_nominal_positions(path, compute_joined_hour_angles(joined, daylight_radians), centred_day, options);
            return path;
        }
    }
    const double angular_velocity = estimate_angular_velocity(days, times, daylight_radians);
    const std::vector<double> hour_angles =
        math::transform_to_vector(times, [&](double time) { return (time - times.front()) * angular_velocity; });
    centred_day.noon = hour_angles.back() / 2;
    set_nominal_positions(path, hour_angles, fit_nominal_day(days, hour_angles, options).value_or(centred_day),
                          options);
    return path;
}

}  // namespace

SunPath estimate_nominal_sun_path(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                  float daylight_radians, const SunPathOptions& options) {
    SunPath path = has_plausible_timestamps(sequence.captures, options)
                       ? make_timestamped_path(sequence, curves, options.nominal)
                       : make_constant_velocity_path(sequence, curves, daylight_radians, options.nominal);
    path.radians_per_frame = compute_radians_per_frame(path.positions, options);
    return path;
}

}  // namespace lume::timelapse
