#pragma once

#include <charconv>
#include <cstdint>
#include <format>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

namespace lume {

[[nodiscard]] inline std::string_view as_string_view(std::span<const std::uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline std::span<const std::uint8_t> as_byte_span(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Parses all of `text` with std::from_chars. Returns std::nullopt if it is not exactly one number that fits `Number`.
template <typename Number, typename... Base>
[[nodiscard]] std::optional<Number> try_parse_number(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    return value;
}

/// Formats each of `items` with "{}" and puts `separator` between them.
[[nodiscard]] std::string join_text(const std::ranges::forward_range auto& items, std::string_view separator) {
    const auto format_item = [](const auto& item) { return std::format("{}", item); };
    return items | std::views::transform(format_item) | std::views::join_with(separator) |
           std::ranges::to<std::string>();
}

/// Converts the ASCII letters of `text` to lower case, and leaves other bytes unchanged.
[[nodiscard]] std::string to_lower_case(std::string_view text);

/// Returns the first candidate that starts with `word`, or else the one with the minimum edit distance from it. The
/// comparison is case-insensitive. `candidates` must not be empty.
[[nodiscard]] std::string_view find_closest_match(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace lume
