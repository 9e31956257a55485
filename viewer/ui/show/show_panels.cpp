#include "viewer/ui/show/show_panels.h"

#include <algorithm>
#include <cfloat>
#include <format>
#include <string>
#include <string_view>

#include "engine/render/placement.h"
#include "viewer/ui/platform/imgui_overlay.h"

namespace lume::ui {
namespace {

/// The size of `text` in pixels. A `wrap_width` of 0 disables wrapping.
glm::vec2 measure_large_text(std::string_view text, float wrap_width) {
    const auto [font, font_size] = get_large_font();
    return from_imvec2(font->CalcTextSizeA(font_size, FLT_MAX, wrap_width, text.data(), text.data() + text.size()));
}

/// Draws `text` centred on a dark translucent box, which keeps it legible over any image. Corners are in pixels.
void draw_boxed_label(std::string_view text, glm::vec2 min_corner, glm::vec2 max_corner, ImU32 text_colour,
                      float opacity, float wrap_width = 0) {
    constexpr float kBoxAlpha = 190;
    constexpr float kTextAlpha = 255;
    const auto [font, font_size] = get_large_font();
    ImDrawList& draw_list = *ImGui::GetBackgroundDrawList();
    draw_list.AddRectFilled(to_imvec2(min_corner), to_imvec2(max_corner),
                            with_alpha(kInsetColour, static_cast<unsigned>(kBoxAlpha * opacity)), font_size / 3);
    const glm::vec2 text_position = glm::round((min_corner + max_corner - measure_large_text(text, wrap_width)) / 2.0F);
    draw_list.AddText(font, font_size, to_imvec2(text_position),
                      with_alpha(text_colour, static_cast<unsigned>(kTextAlpha * opacity)), text.data(),
                      text.data() + text.size(), wrap_width);
}

void draw_show_transport(show::ShowController& controller, bool& quit_requested) {
    std::optional<show::ActiveCue>& active_cue = controller.active_cue;
    if (draw_toggle_button("Play", active_cue && active_cue->is_playing, begin_grid_cell(0, 3)) && active_cue)
        active_cue->is_playing = !active_cue->is_playing;
    if (draw_toggle_button("Blackout", controller.is_blackout(), begin_grid_cell(1, 3)))
        controller.set_blackout(!controller.is_blackout());
    if (draw_toggle_button("As shot", controller.is_original_view(), begin_grid_cell(2, 3)))
        controller.set_original_view(!controller.is_original_view());
    if (draw_toggle_button("Reset", false, begin_grid_cell(0, 2))) controller.reset_cue();
    if (draw_toggle_button("Quit", false, begin_grid_cell(1, 2))) quit_requested = true;
}

/// One button per cue, labelled with the first line of its caption, or else the stem of its file name.
void draw_cue_list(show::ShowController& controller) {
    draw_heading("Cues");
    for (int index = 0; index < controller.cue_count(); ++index) {
        const show::Cue& cue = controller.show.cues[index];
        const std::string name =
            cue.caption.empty() ? cue.path.stem().string() : cue.caption.substr(0, cue.caption.find('\n'));
        const bool is_active = controller.active_cue && controller.active_cue->index == index;
        if (draw_toggle_button(std::format("{}  {}", index + 1, name), is_active, begin_grid_cell(0, 1)))
            controller.go_to_cue(index);
    }
}

void draw_cue_settings(project::PlaybackSession& session) {
    using enum settings::SettingGroup;
    for (const settings::SettingGroup group :
         {kPlayback, kSunPosition, kSun, kSky, kShadows, kShapeTime, kTimeAndOrder, kStyle, kImage, kFraming})
        draw_setting_group(group, {session.get_settings(), session.get_scene(), session.get_scene_info()});
}

}  // namespace

void draw_caption(const show::ShowController& controller) {
    constexpr float kMarginPerScreenHeight = 0.035F;
    constexpr float kMaxWidthFraction = 0.7F;
    constexpr glm::vec2 kPaddingPerMargin(1.4F, 0.8F);
    if (!controller.active_cue || controller.is_blackout() || controller.active_cue->cue.caption.empty()) return;
    const std::string& caption = controller.active_cue->cue.caption;
    const glm::vec2 screen_size = from_imvec2(ImGui::GetIO().DisplaySize);
    const glm::vec2 margin(screen_size.y * kMarginPerScreenHeight);
    const float wrap_width = screen_size.x * kMaxWidthFraction;
    draw_boxed_label(caption, margin, margin + measure_large_text(caption, wrap_width) + margin * kPaddingPerMargin,
                     kTextColour, controller.get_caption_fade_fraction(), wrap_width);
}

void draw_visitor_controls(std::span<const show::VisitorButton> buttons, std::optional<glm::vec2> pointer_position) {
    const glm::vec2 screen_size = from_imvec2(ImGui::GetIO().DisplaySize);
    for (const show::VisitorButton& button : buttons)
        draw_boxed_label(button.label, button.min_corner * screen_size, button.max_corner * screen_size,
                         button.is_selected ? kSunColour : kTextColour, 1);
    if (!pointer_position) return;
    const float radius = screen_size.y / 50;
    const float thickness = screen_size.y / 250;
    ImGui::GetBackgroundDrawList()->AddCircle(to_imvec2(*pointer_position * screen_size), radius, kSunColour, 0,
                                              thickness);
}

Rect draw_show_panels(show::ShowController& controller, Size window_size, bool& quit_requested) {
    constexpr float kWidthEm = 20;
    const int scene_width = std::max(window_size.width - static_cast<int>(em_to_pixels(kWidthEm)), 1);
    ImGui::SetNextWindowPos(to_imvec2({scene_width, 0}));
    ImGui::SetNextWindowSize(to_imvec2(render::to_vec2({window_size.width - scene_width, window_size.height})));
    ImGui::Begin("show", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoNav);
    draw_show_transport(controller, quit_requested);
    draw_cue_list(controller);
    if (controller.active_cue) draw_cue_settings(controller.active_cue->session);
    ImGui::End();
    return {0, 0, scene_width, window_size.height};
}

}  // namespace lume::ui
