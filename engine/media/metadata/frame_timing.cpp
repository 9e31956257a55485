#include "engine/media/metadata/frame_timing.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ranges>

#include "engine/media/metadata/filename_timestamps.h"
#include "engine/media/metadata/timestamp.h"

namespace lume::media {
namespace {

using namespace std::chrono_literals;

constexpr double kSecondsPerHour = FractionalSeconds(1h).count();

/// Seconds since 1970 for each frame that has a time.
using OptionalTimes = std::vector<std::optional<double>>;

std::chrono::year_month_day get_date(CameraTime time) {
    return std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(time));
}

/// Whether the date is one that camera clocks reset to when they lose power.
bool is_factory_time(double clock_seconds) {
    const auto date = get_date(to_camera_time(clock_seconds));
    return date.year() < 1995y || date.year() / date.month() == 2000y / std::chrono::January;
}

bool is_new_year_midnight(CameraTime time) {
    const auto date = get_date(time);
    return date == date.year() / 1 / 1 && get_time_of_day(time) < 1h;
}

/// Daylight saving time starts and ends early on a Sunday in spring or autumn.
bool may_be_dst_transition(CameraTime time) {
    using namespace std::chrono;
    const year_month_day date = get_date(time);
    return weekday(local_days(date)) == Sunday && get_time_of_day(time) < 4h + 30min &&
           std::ranges::contains(std::array{March, April, September, October, November}, date.month());
}

/// Returns the median positive interval in seconds. Returns 0 if fewer than 4 in 5 frames have a time, or if there are
/// fewer distinct times than 3 or than one per 30 frames.
double estimate_median_interval(const OptionalTimes& times) {
    std::vector<double> known_times;
    for (const auto& time : times) {
        if (time) known_times.push_back(*time);
    }
    std::vector<double> intervals;
    for (std::size_t i = 1; i < known_times.size(); ++i) {
        if (known_times[i] > known_times[i - 1]) intervals.push_back(known_times[i] - known_times[i - 1]);
    }
    std::ranges::sort(known_times);
    const auto distinct_count =
        static_cast<std::size_t>(std::ranges::unique(known_times).begin() - known_times.begin());
    if (5 * known_times.size() < 4 * times.size() || 30 * distinct_count < times.size() ||
        distinct_count < std::min<std::size_t>(3, times.size())) {
        return 0;
    }
    std::ranges::sort(intervals);
    return intervals.empty() ? 1 : intervals[intervals.size() / 2];
}

/// Interpolates each missing time from its neighbours in name order, at most `interval` seconds after the previous one.
std::vector<double> fill_missing_times(const OptionalTimes& times, double interval) {
    std::vector<double> seconds(times.size());
    for (std::size_t i = 0, next = 0; i < times.size(); ++i) {
        while (next < times.size() && (next < i || !times[next])) ++next;
        const auto step_count = static_cast<double>(next - i);
        if (times[i] || i == 0) {
            seconds[i] = *times[next] - step_count * interval;
        } else {
            const double available_seconds =
                next < times.size() ? (*times[next] - seconds[i - 1]) / (step_count + 1) : interval;
            seconds[i] = seconds[i - 1] + (available_seconds > 0 ? std::min(available_seconds, interval) : interval);
        }
    }
    return seconds;
}

/// Removes clock adjustments from `seconds`, assuming that `paths` are in capture order. Returns whether any were
/// found.
bool undo_clock_changes(std::vector<double>& seconds, std::span<const std::string> paths, double interval) {
    std::size_t decrease_count = 0;
    for (std::size_t i = 1; i < seconds.size(); ++i) decrease_count += seconds[i] < seconds[i - 1] ? 1 : 0;
    if (decrease_count > 1 + seconds.size() / 50) return false;
    const std::vector<double> recorded = seconds;
    double correction = 0;
    for (std::size_t i = 1; i < recorded.size(); ++i) {
        const double deficit_seconds = interval - (recorded[i] - recorded[i - 1]);
        const double hours = std::round(deficit_seconds / kSecondsPerHour);
        const bool is_whole_hours =
            std::abs(deficit_seconds - hours * kSecondsPerHour) <= std::clamp(0.1 * interval, 2.0, 120.0);
        if (recorded[i] >= recorded[i - 1]) {
            // At any other time, a missing hour is more likely a gap in the recording.
            if (is_whole_hours && std::abs(hours) == 1 && may_be_dst_transition(to_camera_time(recorded[i])))
                correction += hours * kSecondsPerHour;
        } else if (is_whole_hours && hours == 1) {
            correction += kSecondsPerHour;
        } else if (has_consecutive_counter(paths[i - 1], paths[i]) && recorded.back() > recorded.front()) {
            if (is_whole_hours && hours > 1 && hours <= 12) correction += hours * kSecondsPerHour;
            if (recorded[i] + kSecondsPerHour >= recorded[i - 1])
                correction += deficit_seconds > kSecondsPerHour / 2 ? kSecondsPerHour : deficit_seconds;
        }
        seconds[i] += correction;
    }
    // If the times still decrease, the names are out of order and the clock was right.
    if (!std::ranges::is_sorted(seconds)) seconds = recorded;
    return seconds != recorded;
}

/// Spaces equal times evenly. They occur when the clock's resolution is coarser than the frame interval.
void spread_equal_times(std::vector<double>& seconds, double interval) {
    for (auto start = seconds.begin(); start != seconds.end();) {
        const auto end = std::upper_bound(start, seconds.end(), *start);
        const double available_seconds = end == seconds.end() ? interval : std::min(*end - *start, interval);
        const double step = available_seconds / static_cast<double>(end - start);
        for (double offset = 0; start != end; ++start, offset += step) *start += offset;
    }
}

/// Returns the EXIF times in `timing.order`, converted to the first UTC offset found, which it stores in `timing`.
OptionalTimes collect_exif_times(std::span<const FrameMetadata> frames, FrameTiming& timing) {
    OptionalTimes times;
    for (const int index : timing.order) {
        const Exif& exif = frames[index].exif;
        if (!timing.utc_offset_seconds) timing.utc_offset_seconds = exif.utc_offset_seconds;
        auto& time = times.emplace_back(exif.clock_seconds);
        if (time && exif.utc_offset_seconds) *time += *timing.utc_offset_seconds - *exif.utc_offset_seconds;
    }
    return times;
}

void sort_by_time(FrameTiming& timing) {
    std::ranges::stable_sort(std::views::zip(timing.seconds, timing.order), {},
                             [](const auto& entry) { return std::get<0>(entry); });
}

}  // namespace

FrameTiming infer_frame_timing(std::span<const FrameMetadata> frames) {
    std::vector<std::string> paths;
    for (const FrameMetadata& frame : frames) paths.push_back(frame.path);
    FrameTiming timing{.order = sort_by_filename_counter(paths)};
    for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = frames[timing.order[i]].path;
    const std::string name_order_description =
        std::ranges::is_sorted(timing.order) ? "file name" : "file name, with the counter's roll-over undone";

    OptionalTimes times = collect_exif_times(frames, timing);
    const auto factory_time_count =
        std::ranges::count_if(times, [](auto time) { return time && is_factory_time(*time); });
    const auto known_count = std::ranges::count_if(times, [](auto time) { return time.has_value(); });
    // A clock that was reset during the recording gives neither order nor intervals.
    double interval =
        factory_time_count == 0 || factory_time_count == known_count ? estimate_median_interval(times) : 0;
    timing.order_description = "capture time";
    timing.has_absolute_time = factory_time_count == 0;
    if (interval == 0 || !timing.has_absolute_time) {
        const FilenameTimestamps filename_times = parse_filename_timestamps(paths);
        if (const double filename_interval = estimate_median_interval(filename_times.seconds); filename_interval > 0) {
            times = filename_times.seconds;
            interval = filename_interval;
            timing.order_description = "the time in the file names";
            timing.has_absolute_time = filename_times.is_date_unambiguous;
            timing.utc_offset_seconds = filename_times.is_utc ? std::optional(0.0) : std::nullopt;
        }
    }
    if (interval == 0) {
        return {.order = timing.order,
                .order_description = known_count == std::ssize(times)
                                         ? name_order_description + " (the camera's clock was not set)"
                                         : name_order_description};
    }
    timing.seconds = fill_missing_times(times, interval);
    if (undo_clock_changes(timing.seconds, paths, interval))
        timing.order_description += ", with a change of the clock undone";
    sort_by_time(timing);
    spread_equal_times(timing.seconds, interval);
    timing.has_absolute_time = timing.has_absolute_time && !is_factory_time(timing.seconds[0]) &&
                               !is_new_year_midnight(to_camera_time(timing.seconds[0]));
    if (!timing.has_absolute_time)
        timing.order_description += " (its date is unreliable, so only the intervals are used)";
    return timing;
}

}  // namespace lume::media
