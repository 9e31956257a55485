#include "engine/media/metadata/timestamp.h"

#include <algorithm>
#include <chrono>
#include <format>

#include "engine/core/text.h"

namespace lume::media {
namespace {

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/// Consumes up to four separators and then a number of `min_digit_count` to `max_digit_count` digits from `text`.
std::optional<int> consume_field(std::string_view& text, std::size_t min_digit_count, std::size_t max_digit_count) {
    const std::size_t start = text.starts_with(" at ") ? 4 : text.find_first_not_of(" _-+.,:/Thm");
    if (start > 4) return {};
    int value = 0;
    std::size_t end = start;
    for (; end < std::min(start + max_digit_count, text.size()) && is_digit(text[end]); ++end)
        value = value * 10 + (text[end] - '0');
    if (end - start < min_digit_count) return {};
    text.remove_prefix(end);
    return value;
}

bool is_letter(unsigned char character) {
    return std::isalpha(character) != 0;
}

std::optional<CameraTime> parse_timestamp_prefix(std::string_view text, DateOrder order) {
    auto year = order == DateOrder::kYearFirst ? consume_field(text, 4, 4) : std::nullopt;
    auto month = consume_field(text, 1, 2);
    auto day = consume_field(text, 1, 2);
    if (order != DateOrder::kYearFirst) year = consume_field(text, 4, 4);
    auto hour = consume_field(text, 1, 2);
    const auto minute = consume_field(text, 2, 2);
    if (!year || !month || !day || !hour || !minute) return {};
    if (order == DateOrder::kDayFirst) std::swap(*day, *month);
    const int second = consume_field(text, 2, 2).value_or(0);
    // macOS puts a narrow no-break space before AM and PM.
    text.remove_prefix(std::min(text.find_first_not_of(" _-\u202F"), text.size()));
    const std::string suffix = to_lower_case({text.begin(), std::ranges::find_if_not(text, is_letter)});
    if (*hour <= 12 && (suffix == "am" || suffix == "pm")) *hour = *hour % 12 + (suffix == "pm" ? 12 : 0);
    const auto date = std::chrono::year(*year) / *month / *day;
    if (*year < 1970 || *year > 2099 || !date.ok() || *hour > 23 || *minute > 59 || second > 60) return {};
    return std::chrono::local_days(date) + std::chrono::hours(*hour) + std::chrono::minutes(*minute) +
           std::chrono::seconds(second);
}

}  // namespace

std::optional<CameraTime> parse_timestamp(std::string_view text, DateOrder order) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (!is_digit(text[offset]) || (offset > 0 && is_digit(text[offset - 1]))) continue;
        if (const auto time = parse_timestamp_prefix(text.substr(offset), order)) return time;
    }
    return {};
}

std::optional<std::chrono::minutes> parse_utc_offset(std::string_view text) {
    if (!text.starts_with('+') && !text.starts_with('-')) return {};
    const int sign = text[0] == '-' ? -1 : 1;
    const auto hours = consume_field(text, 2, 2);
    const auto minutes = consume_field(text, 2, 2);
    if (!hours || !minutes || *hours > 14 || *minutes > 59) return {};
    return sign * (std::chrono::hours(*hours) + std::chrono::minutes(*minutes));
}

std::string format_exif_timestamp(double clock_seconds) {
    return std::format("{:%Y:%m:%d %H:%M:%S}", std::chrono::floor<std::chrono::seconds>(to_camera_time(clock_seconds)));
}

}  // namespace lume::media
