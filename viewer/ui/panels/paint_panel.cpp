#include "viewer/ui/panels/paint_tools.h"

#include <algorithm>
#include <array>
#include <format>

namespace lume::ui {
namespace {

struct EditLayerDescription {
    const char* label;
    const char* help;
};

/// Indexed by render::EditLayer.
constexpr std::array<EditLayerDescription, 8> kEditLayerDescriptions{{
    {"Surface", "Colours the surface itself, in sun and in shade."},
    {"Skylight", "Colours what the sky lights."},
    {"Sunlight", "Colours what the sun lights; it shows only in direct sun."},
    {"Emboss", "Turns the surface in the shift map, so that a mark is carved, not coloured."},
    {"Keep lit", "Removes shadows here, all day."},
    {"Keep shaded", "Puts this in shadow, all day."},
    {"Gloss", "Gives the edited sun curve to this region only."},
    {"Time", "Paints a time of day, for time slices."},
}};

void draw_slider_row(const char* label, const char* help, float& value, settings::ValueRange range, float default_value,
                     const char* format = "%.2f") {
    ImGui::PushID(label);
    draw_row_label(label, help);
    draw_slider("##value", value, range, default_value, format);
    ImGui::PopID();
}

}  // namespace

void PaintTools::draw_panel() {
    draw_heading("Tool");
    for (int i = 0; const char* label : {"Brush", "Eraser", "Decal", "Area"}) {
        const auto tool = static_cast<render::EditTool>(i);
        if (draw_toggle_button(label, tool_ == tool, begin_grid_cell(i++, 4)))
            select_tool(tool_ == tool ? std::nullopt : std::optional(tool));
        draw_tooltip(std::format("Key {}", label[0]));
    }
    draw_heading("Paint on");
    for (int i = 0; i < std::ssize(kEditLayerDescriptions); ++i) {
        if (draw_toggle_button(kEditLayerDescriptions[i].label,
                               edit_template_.layer == static_cast<render::EditLayer>(i), begin_grid_cell(i, 2))) {
            edit_template_.layer = static_cast<render::EditLayer>(i);
            tool_ = tool_.value_or(render::EditTool::kBrush);
        }
        draw_tooltip(kEditLayerDescriptions[i].help);
    }

    draw_options();

    render::EditList& edits = state_.get_document().get_render_state().edits;
    const auto is_on_selected_layer = [this](const auto& edit) { return edit->layer == edit_template_.layer; };
    ImGui::Spacing();
    ImGui::BeginDisabled(std::ranges::none_of(edits, is_on_selected_layer));
    if (ImGui::Button("Clear this layer")) std::erase_if(edits, is_on_selected_layer);
    ImGui::EndDisabled();
    draw_hint_text(kEditLayerDescriptions[static_cast<std::size_t>(edit_template_.layer)].help);
    if (tool_ == render::EditTool::kArea) draw_hint_text("Click each corner, then the first one again.");
}

void PaintTools::draw_options() {
    draw_heading(tool_ == render::EditTool::kDecal ? "Decal" : tool_ == render::EditTool::kArea ? "Area" : "Stroke");
    if (tool_ != render::EditTool::kArea)
        draw_slider_row("Size", "As a share of the picture's height. Keys [ and ].", get_radius(), kRadiusRange,
                        render::Edit().radius, "%.3f");
    draw_slider_row("Opacity", "How fully it covers.", edit_template_.opacity, {0, 1}, 1);
    if (tool_ == render::EditTool::kDecal) {
        draw_slider_row("Turn", "Clockwise.", edit_template_.rotation_degrees, {-180, 180}, 0, "%.0f°");
        draw_slider_row("Slant", "Fits it to a wall that is seen from the side.", edit_template_.slant, {-1, 1}, 0);
        draw_row_label("Picture", "Its transparent parts leave the scene alone.");
        if (draw_toggle_button(edit_template_.decal_path.filename().string(), false, ImGui::GetContentRegionAvail().x))
            prompt_for_decal_image();
    } else {
        draw_slider_row("Hardness", "How sharp its edge is.", edit_template_.hardness, {0, 1}, render::Edit().hardness);
    }
    if (tool_ != render::EditTool::kArea)
        draw_slider_row("Cling", "Keeps to the surface where you begin, such as one roof, by its colour.",
                        edit_template_.colour_selectivity, {0, 1}, 0);
    if (edit_template_.layer <= render::EditLayer::kSunlight && tool_ != render::EditTool::kDecal &&
        tool_ != render::EditTool::kEraser) {
        draw_row_label("Colour", "As it would look in white light.");
        draw_colour_button("##colour", edit_template_.colour);
    }
    if (edit_template_.layer == render::EditLayer::kSurface)
        draw_slider_row("Relief", "Also sinks it into the wall, as a window is, or raises it.", edit_template_.relief,
                        {-1, 1}, 0);
    if (edit_template_.layer == render::EditLayer::kShift)
        draw_slider_row("Depth", "Sunk below 0.5, raised above.", edit_template_.value, {0, 1}, 1);
    if (edit_template_.layer == render::EditLayer::kTime)
        draw_slider_row("Time of day", "From the earliest to the latest.", edit_template_.value, {0, 1}, 1);
}

}  // namespace lume::ui
