#include "viewer/ui/widgets/plot_area.h"

#include <algorithm>
#include <glm/common.hpp>
#include <vector>

namespace lume::ui {

PlotArea add_plot_area(const char* id, float height_px) {
    const PlotArea plot{from_imvec2(ImGui::GetCursorScreenPos()),
                        {std::max(ImGui::GetContentRegionAvail().x, 1.0F), height_px}};
    ImGui::InvisibleButton(id, to_imvec2(plot.extent));
    ImGui::GetWindowDrawList()->AddRectFilled(plot.to_screen_position({0, 1}), plot.to_screen_position({1, 0}),
                                              kInsetColour, em_to_pixels(0.25F));
    return plot;
}

glm::vec2 PlotArea::get_mouse_position() const {
    const glm::vec2 position = glm::clamp((from_imvec2(ImGui::GetMousePos()) - origin) / extent, 0.0F, 1.0F);
    return {position.x, 1 - position.y};
}

void PlotArea::draw_curve(const std::function<float(float)>& evaluate, ImU32 colour, bool is_filled) const {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const int segment_count = std::clamp(static_cast<int>(extent.x / 4), 1, 160);
    std::vector<ImVec2> points;
    for (int i = 0; i <= segment_count; ++i) {
        const float x = static_cast<float>(i) / static_cast<float>(segment_count);
        points.push_back(to_screen_position({x, std::clamp(evaluate(x), 0.0F, 1.0F)}));
    }
    for (int i = 0; is_filled && i < segment_count; ++i) {
        // The quads are not anti-aliased, since anti-aliased edges would leave seams between them.
        const ImVec2 white_uv = ImGui::GetFontTexUvWhitePixel();
        const float bottom_y = origin.y + extent.y;
        draw_list.PrimReserve(6, 4);
        draw_list.PrimQuadUV(points[i], points[i + 1], {points[i + 1].x, bottom_y}, {points[i].x, bottom_y}, white_uv,
                             white_uv, white_uv, white_uv, with_alpha(colour, 36));
    }
    draw_list.AddPolyline(points.data(), segment_count + 1, colour, 0, em_to_pixels(0.09F));
}

void PlotArea::draw_cursor(float x, ImU32 colour) const {
    ImGui::GetWindowDrawList()->AddLine(to_screen_position({x, 0}), to_screen_position({x, 1}), colour,
                                        em_to_pixels(0.12F));
}

}  // namespace lume::ui
