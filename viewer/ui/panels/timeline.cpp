#include <algorithm>
#include <array>
#include <format>

#include "viewer/ui/panels/panels.h"

namespace lume::ui {
namespace {

/// Draws the play button for `direction` (1 or -1). Its icon is a pause symbol while playing in that direction.
void draw_play_button(project::PlaybackSession& session, int direction) {
    const bool is_playing = session.get_direction() == direction;
    ImGui::PushID(direction);
    if (draw_toggle_button("", is_playing, em_to_pixels(2.2F))) {
        is_playing ? session.pause() : session.shuttle(direction);
    }
    ImGui::PopID();
    draw_tooltip(direction > 0 ? "Play (Space or L)" : "Play in reverse (J)");
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const glm::vec2 centre = (from_imvec2(ImGui::GetItemRectMin()) + from_imvec2(ImGui::GetItemRectMax())) / 2.0F;
    const auto to_screen = [&](float x, float y) { return to_imvec2(centre + glm::vec2(x, y) * em_to_pixels(0.36F)); };
    if (is_playing) {
        for (const float x : {-0.8F, 0.25F})
            draw_list.AddRectFilled(to_screen(x, -1), to_screen(x + 0.55F, 1), kSunColour);
    } else {
        const auto sign = static_cast<float>(direction);
        draw_list.AddTriangleFilled(to_screen(-0.7F * sign, -sign), to_screen(sign, 0), to_screen(-0.7F * sign, sign),
                                    kTextColour);
    }
    ImGui::SameLine();
}

void draw_playback_options(ViewerState& state) {
    settings::Settings& settings = state.get_settings();
    PanelState& panels = state.get_panels();
    const settings::Setting& speed_setting = settings::get_setting(&settings::TimeSettings::speed);
    const settings::Setting& loop_setting = settings::get_setting(&settings::TimeSettings::loop);
    ImGui::SameLine(std::max(ImGui::GetWindowContentRegionMax().x - em_to_pixels(18.2F), em_to_pixels(16)));
    ImGui::SetNextItemWidth(em_to_pixels(7));
    draw_slider("##speed", settings.time.speed, speed_setting.range, 1.0F, "Speed %.2f×");
    draw_tooltip(speed_setting.help);
    ImGui::SameLine();
    const auto loop_index = static_cast<std::size_t>(settings.time.loop);
    if (draw_toggle_button(std::array{"Repeat", "Bounce", "Once"}[loop_index], false, em_to_pixels(4.4F))) {
        settings.time.loop = static_cast<settings::LoopMode>((loop_index + 1) % loop_setting.choices.size());
    }
    draw_tooltip(loop_setting.help);
    ImGui::SameLine();
    if (draw_toggle_button("Wipe", panels.wipe_fraction.has_value(), em_to_pixels(3.6F))) panels.toggle_wipe();
    draw_tooltip("Compare with the scene as shot (W)");
    ImGui::SameLine();
    if (draw_toggle_button("?", panels.is_help_visible, em_to_pixels(2))) panels.is_help_visible = true;
    draw_tooltip("Keys");
}

}  // namespace

void draw_timeline(ViewerState& state) {
    project::PlaybackSession& session = state.get_session();
    double& frame = session.get_settings().time.frame;
    const double last_frame = session.get_scene_info().get_last_frame();
    draw_play_button(session, -1);
    draw_play_button(session, 1);
    draw_text(project::format_time_label(session.get_scene(), frame));
    ImGui::SameLine();
    draw_text(session.get_scene_info().has_clock ? std::format(" frame {:.0f} of {:.0f}", frame, last_frame)
                                                 : std::format("of {:.0f}", last_frame),
              kSecondaryTextColour);
    draw_playback_options(state);

    state.get_panels().keyframe_editor.draw_keyframe_track(session);
    const PlotArea track = add_plot_area("track", std::max(ImGui::GetContentRegionAvail().y, 1.0F));
    const double pointer_frame = track.get_mouse_position().x * last_frame;
    if (ImGui::IsItemActive()) {
        session.pause();
        frame = pointer_frame;
    }
    draw_tooltip(project::format_time_label(session.get_scene(), pointer_frame));
    state.get_workspace().get_scene_editor().draw_timeline_track(track);
    track.draw_cursor(static_cast<float>(frame / std::max(last_frame, 1.0)), kTextColour);
}

}  // namespace lume::ui
