#include "engine/media/metadata/filename_timestamps.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "engine/media/metadata/timestamp.h"

namespace lume::media {
namespace {

/// The last number in a file's stem.
struct FilenameCounter {
    /// The path up to the number.
    std::string_view prefix;
    std::int64_t value = 0;
    std::size_t digit_count = 0;
};

std::string_view get_file_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

FilenameCounter parse_counter(std::string_view path) {
    const std::string_view name = get_file_name(path);
    const std::string_view stem = name.substr(0, name.rfind('.'));
    const std::size_t end = stem.find_last_of("0123456789") + 1;
    const std::size_t start = stem.substr(0, end).find_last_not_of("0123456789") + 1;
    FilenameCounter counter{path.substr(0, path.size() - name.size() + start), 0, end - start};
    std::from_chars(stem.data() + start, stem.data() + end, counter.value);
    return counter;
}

/// Returns the number of increments from `from` to `to` if the counter rolls over between them.
double count_roll_over_steps(const FilenameCounter& from, const FilenameCounter& to) {
    return std::pow(10.0, from.digit_count) - static_cast<double>(from.value - to.value);
}

/// Accepts seconds (10 digits) or milliseconds (13 digits) between the years 2001 and 2033.
std::optional<double> parse_unix_time(std::string_view path) {
    const FilenameCounter counter = parse_counter(path);
    const double seconds = static_cast<double>(counter.value) / (counter.digit_count == 13 ? 1000 : 1);
    const bool is_plausible =
        (counter.digit_count == 10 || counter.digit_count == 13) && seconds > 1e9 && seconds < 2e9;
    return is_plausible ? std::optional(seconds) : std::nullopt;
}

struct ParsedTimes {
    std::vector<std::optional<double>> seconds;
    std::vector<double> sorted_seconds;

    [[nodiscard]] double get_range_seconds() const {
        return sorted_seconds.empty() ? 0 : sorted_seconds.back() - sorted_seconds.front();
    }
};

template <typename Parse>
ParsedTimes parse_paths(std::span<const std::string> paths, Parse parse) {
    ParsedTimes times;
    for (const std::string& path : paths) {
        if (times.seconds.emplace_back(parse(path))) times.sorted_seconds.push_back(*times.seconds.back());
    }
    std::ranges::sort(times.sorted_seconds);
    return times;
}

/// Detects a date followed by a counter, as in 20240621-0001. Such names parse as times just after midnight, or fail to
/// parse where the minute would be 60 or more.
bool is_dated_counter(std::span<const std::string> paths, const ParsedTimes& times) {
    std::size_t consecutive_count = 0;
    bool has_invalid_time = false;
    for (std::size_t i = 1; i < paths.size(); ++i) {
        if (!has_consecutive_counter(paths[i - 1], paths[i])) continue;
        ++consecutive_count;
        has_invalid_time = has_invalid_time || times.seconds[i].has_value() != times.seconds[i - 1].has_value();
    }
    const bool starts_at_midnight =
        !times.sorted_seconds.empty() &&
        get_time_of_day(to_camera_time(times.sorted_seconds.front())) < std::chrono::hours(1) &&
        FractionalSeconds(times.get_range_seconds()) < std::chrono::hours(1);
    return 2 * consecutive_count >= paths.size() && (has_invalid_time || starts_at_midnight);
}

}  // namespace

std::vector<int> sort_by_filename_counter(std::span<const std::string> paths) {
    constexpr std::size_t kMinDigitCount = 3;
    constexpr double kMaxRollOverSteps = 20;
    // The widest gap between counters must exceed the gap across the roll-over by this factor.
    constexpr double kMinGapRatio = 10;
    std::vector<int> order(paths.size());
    std::ranges::iota(order, 0);
    for (std::size_t start = 0, end = 0; start < paths.size(); start = end) {
        const FilenameCounter first = parse_counter(paths[start]);
        FilenameCounter last = first;
        std::pair<std::int64_t, std::size_t> widest_gap{0, start};
        for (end = start + 1; end < paths.size(); ++end) {
            const FilenameCounter next = parse_counter(paths[end]);
            if (next.prefix != first.prefix || next.digit_count != first.digit_count) break;
            widest_gap = std::max(widest_gap, {next.value - last.value, end});
            last = next;
        }
        const double roll_over_steps = count_roll_over_steps(last, first);
        if (first.digit_count >= kMinDigitCount && roll_over_steps <= kMaxRollOverSteps &&
            static_cast<double>(widest_gap.first) > kMinGapRatio * roll_over_steps) {
            std::rotate(&order[start], &order[widest_gap.second], order.data() + end);
        }
    }
    return order;
}

bool has_consecutive_counter(const std::string& first, const std::string& second) {
    const FilenameCounter a = parse_counter(first);
    const FilenameCounter b = parse_counter(second);
    return a.prefix == b.prefix && a.digit_count > 0 && (b.value - a.value == 1 || count_roll_over_steps(a, b) <= 2);
}

FilenameTimestamps parse_filename_timestamps(std::span<const std::string> paths) {
    const auto parse_with_order = [&](DateOrder order) {
        return parse_paths(paths, [order](std::string_view path) {
            const std::string_view name = get_file_name(path);
            if (const auto time = parse_timestamp(name, order)) return std::optional(to_clock_seconds(*time));
            // A date in the directory names is used only if the time of day is in the file name.
            return parse_timestamp(path.substr(0, path.size() - name.size()), order)
                       ? std::nullopt
                       : parse_timestamp(path, order).transform(to_clock_seconds);
        });
    };
    const auto covers_majority = [&](const ParsedTimes& times) {
        return 2 * times.sorted_seconds.size() > paths.size();
    };
    FilenameTimestamps timestamps;
    ParsedTimes times = parse_with_order(DateOrder::kYearFirst);
    if (!covers_majority(times)) {
        // With day and month swapped, either fewer names parse or the time range grows.
        const ParsedTimes day_first = parse_with_order(DateOrder::kDayFirst);
        const ParsedTimes month_first = parse_with_order(DateOrder::kMonthFirst);
        const auto get_score = [](const ParsedTimes& candidate) {
            return std::pair(candidate.sorted_seconds.size(), -candidate.get_range_seconds());
        };
        times = get_score(day_first) >= get_score(month_first) ? day_first : month_first;
        timestamps.is_date_unambiguous =
            get_score(day_first) != get_score(month_first) || day_first.sorted_seconds == month_first.sorted_seconds;
    }
    if (!covers_majority(times)) {
        times = parse_paths(paths, parse_unix_time);
        timestamps.is_utc = timestamps.is_date_unambiguous = true;
    }
    timestamps.seconds = times.seconds;
    if (!covers_majority(times) || is_dated_counter(paths, times))
        timestamps.seconds.assign(paths.size(), std::nullopt);
    return timestamps;
}

}  // namespace lume::media
