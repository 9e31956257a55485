#include "viewer/report/html.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <format>

#include "engine/media/image/base64.h"
#include "engine/media/image/image_io.h"
#include "engine/media/sequence/frame_source.h"

namespace lume::report {
namespace {

/// Returns 1, 2 or 5 times a power of ten, such that about five ticks cover `range`.
float compute_tick_step(float range) {
    const float power = std::pow(10.0F, std::floor(std::log10(range / 4)));
    return power * (range / power > 20 ? 5.0F : range / power > 8 ? 2.0F : 1.0F);
}

}  // namespace

std::string escape_text(std::string_view text) {
    std::string result;
    for (const char character : text) {
        const bool is_special = std::string_view("<>&\"'").contains(character);
        result += is_special ? std::format("&#{};", static_cast<int>(character)) : std::string(1, character);
    }
    return result;
}

std::string format_figure(const Image<Rgb8>& image, std::string_view caption) {
    constexpr int kMaxSidePixels = 960;
    constexpr int kJpegQuality = 90;
    return std::format(
        R"(<figure><img alt="{0}" src="data:image/jpeg;base64,{1}"><figcaption>{0}</figcaption></figure>)",
        escape_text(caption),
        media::encode_base64(media::encode_jpeg(
            media::resample_image(image, media::limit_size(image.size(), kMaxSidePixels)), kJpegQuality)));
}

std::string format_chart(std::span<const Series> all_series, std::string_view x_label, std::string_view caption) {
    glm::vec2 lower_bound(0);
    glm::vec2 upper_bound(1e-3F);
    for (const Series& series : all_series) {
        for (const glm::vec2 point : series.points) {
            lower_bound.x = std::min(lower_bound.x, point.x);
            upper_bound = glm::max(upper_bound, point);
        }
    }
    // The plot area is 420 x 214 units of the view box, with its origin at the bottom left.
    const auto to_view_box = [&](glm::vec2 point) {
        return glm::vec2(44, 226) +
               glm::vec2(420, -214) * (glm::max(point, lower_bound) - lower_bound) / (upper_bound - lower_bound);
    };
    std::string svg = std::format(R"(<text x="254" y="260" text-anchor="middle">{}</text>)", escape_text(x_label));
    for (const int axis : {0, 1}) {
        const float step = compute_tick_step(upper_bound[axis] - lower_bound[axis]);
        for (auto tick = static_cast<int>(std::ceil(lower_bound[axis] / step));
             tick <= static_cast<int>(upper_bound[axis] / step); ++tick) {
            glm::vec2 line_start = lower_bound;
            glm::vec2 line_end = upper_bound;
            line_start[axis] = line_end[axis] = static_cast<float>(tick) * step;
            const glm::vec2 label_position =
                to_view_box(line_start) + (axis == 0 ? glm::vec2(0, 16) : glm::vec2(-6, 4));
            svg += std::format(
                R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#8883"/><text x="{:.1f}" y="{:.1f}" text-anchor="{}">{:.5g}</text>)",
                to_view_box(line_start).x, to_view_box(line_start).y, to_view_box(line_end).x, to_view_box(line_end).y,
                label_position.x, label_position.y, axis == 0 ? "middle" : "end", line_start[axis]);
        }
    }
    std::string legend;
    for (const Series& series : all_series) {
        std::string path;
        for (const glm::vec2 point : series.points)
            path += std::format("{}{:.1f} {:.1f}h0", series.is_connected && !path.empty() ? 'L' : 'M',
                                to_view_box(point).x, to_view_box(point).y);
        svg += std::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round"/>)", path,
                           series.colour, series.is_connected ? 1.8 : 3.5);
        legend +=
            std::format(R"( <span style="color:{}">&#9679;</span>&nbsp;{})", series.colour, escape_text(series.name));
    }
    return std::format(
        R"(<figure><svg viewBox="0 0 480 268" role="img">{}</svg><figcaption>{}<br>{}</figcaption></figure>)", svg,
        escape_text(caption), legend);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
    std::string markup = "<table>";
    for (const auto& row : rows) {
        markup += "<tr>";
        for (const std::string& cell : row)
            markup += std::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escape_text(cell));
        markup += "</tr>";
    }
    return markup + "</table>";
}

std::string format_page(std::string_view title, std::string_view body_markup) {
    constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem}
section{display:grid;grid-template-columns:repeat(auto-fill,minmax(21rem,1fr));gap:1.2rem}h2{margin-top:2.2rem}
figure{margin:0}img,svg{width:100%}svg text{font-size:12px;fill:currentColor}figcaption{font-size:.875rem}
table{border-collapse:collapse;margin-bottom:1rem}td,th{text-align:left;padding:.3rem 2rem .3rem 0;border-bottom:1px solid #8884})";
    return std::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
        "content=\"width=device-width\">"
        "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n{2}</html>\n",
        escape_text(title), kStyle, body_markup);
}

}  // namespace lume::report
