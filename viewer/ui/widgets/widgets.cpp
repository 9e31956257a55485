#include "viewer/ui/widgets/widgets.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

namespace lume::ui {

void draw_text(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

void draw_hint_text(std::string_view text) {
    ImGui::PushTextWrapPos(0);
    draw_text(text, kSecondaryTextColour);
    ImGui::PopTextWrapPos();
}

void draw_tooltip(std::string_view text) {
    if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    // A tooltip at the pointer would cover much of a tall control, so it goes below the control.
    if (ImGui::GetItemRectSize().y > em_to_pixels(6))
        ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Always, {1, 0});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em_to_pixels(20));
    draw_text(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void draw_heading(std::string_view text) {
    ImGui::Dummy({0, em_to_pixels(0.3F)});
    draw_text(text);
    const glm::vec2 rule_start(ImGui::GetItemRectMax().x + em_to_pixels(0.5F),
                               std::round(ImGui::GetItemRectMax().y - em_to_pixels(0.45F)));
    ImGui::GetWindowDrawList()->AddLine(
        to_imvec2(rule_start), {ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x, rule_start.y},
        kLineColour);
}

void draw_row_label(std::string_view label, std::string_view help) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    draw_text(label, kSecondaryTextColour);
    draw_tooltip(help);
    ImGui::SameLine(left + em_to_pixels(kLabelColumnWidthEm));
    ImGui::SetNextItemWidth(-1);
}

bool draw_toggle_button(std::string_view label, bool is_selected, float width) {
    const std::string text(label);
    const glm::vec2 extent = from_imvec2(ImGui::CalcTextSize(text.c_str()));
    ImGui::PushID(text.c_str());
    if (is_selected) ImGui::PushStyleColor(ImGuiCol_Button, with_alpha(kSunColour, 50));
    const bool was_clicked = ImGui::Button("", {width > 0 ? width : extent.x + em_to_pixels(1), 0});
    if (is_selected) ImGui::PopStyleColor();
    ImGui::PopID();
    const glm::vec2 origin = from_imvec2(ImGui::GetItemRectMin());
    const glm::vec2 padding = glm::max(from_imvec2(ImGui::GetItemRectSize()) - extent, 0.0F);
    ImGui::PushClipRect(to_imvec2(origin), ImGui::GetItemRectMax(), true);
    ImGui::GetWindowDrawList()->AddText(to_imvec2(origin + padding / 2.0F),
                                        ImGui::GetColorU32(is_selected ? kSunColour : kTextColour), text.c_str());
    ImGui::PopClipRect();
    return was_clicked;
}

float begin_grid_cell(int index, int column_count) {
    if (index % column_count != 0) ImGui::SameLine();
    const auto remaining_count = static_cast<float>(column_count - index % column_count);
    return std::floor((ImGui::GetContentRegionAvail().x - (remaining_count - 1) * ImGui::GetStyle().ItemSpacing.x) /
                      remaining_count);
}

bool draw_colour_button(const char* id, glm::vec3& colour) {
    const bool changed = ImGui::ColorEdit3(id, &colour.x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions);
    // The picker's text fields accept values outside [0, 1].
    colour = glm::clamp(colour, 0.0F, 1.0F);
    return changed;
}

template <typename Number>
bool draw_slider(const char* id, Number& value, settings::ValueRange range, Number default_value, const char* format) {
    const bool is_logarithmic = range.is_logarithmic();
    double number = value;
    // Hide ImGui's grab handle, which would cover the text.
    for (const ImGuiCol element : {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}) ImGui::PushStyleColor(element, 0U);
    ImGui::SliderScalar(id, ImGuiDataType_Double, &number, &range.min, &range.max, format,
                        ImGuiSliderFlags_AlwaysClamp | (is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopStyleColor(2);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) number = default_value;

    const glm::vec2 origin = from_imvec2(ImGui::GetItemRectMin());
    const glm::vec2 extent = from_imvec2(ImGui::GetItemRectSize());
    const auto to_screen_x = [&](double slider_value) {
        const double fraction = is_logarithmic ? std::log(slider_value / range.min) / std::log(range.max / range.min)
                                               : (slider_value - range.min) / std::max(range.max - range.min, 1e-9);
        return origin.x + std::clamp(static_cast<float>(fraction), 0.0F, 1.0F) * extent.x;
    };
    const auto [left, right] = std::minmax({to_screen_x(std::max(range.min, 0.0)), to_screen_x(number)});
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled({left, origin.y}, {right, origin.y + extent.y}, with_alpha(kSunColour, 34),
                            em_to_pixels(0.2F));
    draw_list.AddRectFilled({to_screen_x(number) - em_to_pixels(0.12F), origin.y + extent.y - em_to_pixels(0.25F)},
                            {to_screen_x(number) + em_to_pixels(0.12F), origin.y + extent.y}, kSunColour);
    return std::exchange(value, static_cast<Number>(number)) != static_cast<Number>(number);
}
template bool draw_slider(const char*, float&, settings::ValueRange, float, const char*);
template bool draw_slider(const char*, double&, settings::ValueRange, double, const char*);

}  // namespace lume::ui
