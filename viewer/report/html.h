#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/image.h"

/// Each function returns markup, and escapes its text arguments unless its comment says otherwise.
namespace lume::report {

/// Replaces the characters that are special in element content or in attribute values by character references.
[[nodiscard]] std::string escape_text(std::string_view text);

/// A figure with `image` embedded as a JPEG data URL, downsampled if it is large.
[[nodiscard]] std::string format_figure(const Image<Rgb8>& image, std::string_view caption);

struct Series {
    std::string name;
    /// A CSS colour, which is not escaped.
    std::string colour;
    std::vector<glm::vec2> points;
    /// A polyline if true, and a scatter plot otherwise.
    bool is_connected = true;
};

/// A figure with an SVG chart whose y axis starts at 0.
[[nodiscard]] std::string format_chart(std::span<const Series> all_series, std::string_view x_label,
                                       std::string_view caption);

/// The first of `rows` is the header.
[[nodiscard]] std::string format_table(const std::vector<std::vector<std::string>>& rows);

/// A complete document with an inline style sheet. `body_markup` is not escaped.
[[nodiscard]] std::string format_page(std::string_view title, std::string_view body_markup);

}  // namespace lume::report
