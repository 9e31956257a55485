#include "viewer/ui/panels/keyframe_editor.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "viewer/ui/widgets/plot_area.h"
#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {
namespace {

/// Keyframe times are rounded to the reciprocal of this.
constexpr double kKeyframeStepsPerSecond = 10;
/// The track spans at least kMinTrackSeconds, and extends past the last keyframe by kTrackMarginFactor.
constexpr double kMinTrackSeconds = 10;
constexpr double kTrackMarginFactor = 1.25;

double round_keyframe_time(double seconds) {
    return std::round(seconds * kKeyframeStepsPerSecond) / kKeyframeStepsPerSecond;
}

}  // namespace

void KeyframeEditor::seek_playhead(project::PlaybackSession& session, double seconds) {
    playhead_seconds_ = seconds;
    session.seek_animation(seconds);
    baseline_settings_ = session.get_settings();
}

void KeyframeEditor::add_keyframe(project::PlaybackSession& session) {
    is_previewing_ = false;
    playhead_seconds_ = round_keyframe_time(playhead_seconds_);
    session.get_render_state().keyframes.record_keys(
        playhead_seconds_, baseline_settings_.value_or(session.get_settings()), session.get_settings());
    baseline_settings_ = session.get_settings();
}

bool KeyframeEditor::advance_time(project::PlaybackSession& session, double elapsed_seconds) {
    if (std::exchange(scene_, &session.get_scene()) != &session.get_scene()) {
        playhead_seconds_ = 0;
        is_previewing_ = false;
        baseline_settings_.reset();
    }
    const double duration_seconds = session.get_animation_duration_seconds();
    is_previewing_ = is_previewing_ && playhead_seconds_ < duration_seconds && !session.is_playing();
    if (is_previewing_) seek_playhead(session, std::min(playhead_seconds_ + elapsed_seconds, duration_seconds));
    return is_previewing_;
}

void KeyframeEditor::draw_keyframe_track(project::PlaybackSession& session) {
    settings::Keyframes& keyframes = session.get_render_state().keyframes;
    if (keyframes.empty()) return;
    const PlotArea plot = add_plot_area("keys", em_to_pixels(1.2F));
    if (!ImGui::IsItemActive())
        visible_seconds_ =
            std::max({kMinTrackSeconds, keyframes.get_duration_seconds() * kTrackMarginFactor, playhead_seconds_});
    const auto to_plot_x = [&](double seconds) { return static_cast<float>(seconds / visible_seconds_); };
    const double pointer_seconds = round_keyframe_time(plot.get_mouse_position().x * visible_seconds_);
    if (ImGui::IsItemActivated()) is_dragging_keyframe_ = false;
    for (const double seconds : keyframes.get_key_times()) {
        const ImVec2 centre = plot.to_screen_position({to_plot_x(seconds), 0.5F});
        ImGui::GetWindowDrawList()->AddNgonFilled(centre, em_to_pixels(0.42F),
                                                  seconds == playhead_seconds_ ? kSunColour : kSecondaryTextColour, 4);
        if (ImGui::IsItemActivated() && std::abs(ImGui::GetMousePos().x - centre.x) < em_to_pixels(0.5F)) {
            is_dragging_keyframe_ = true;
            playhead_seconds_ = seconds;
        }
    }
    if (ImGui::IsItemActive()) {
        is_previewing_ = false;
        session.pause();
        const bool follows_pointer =
            !is_dragging_keyframe_ ||
            (ImGui::IsMouseDragging(0) && keyframes.move_keys(playhead_seconds_, pointer_seconds));
        seek_playhead(session, follows_pointer ? pointer_seconds : playhead_seconds_);
    }
    draw_tooltip(std::format("{:.1f} s of the film. Drag a key to move it.", pointer_seconds));
    plot.draw_cursor(to_plot_x(playhead_seconds_), kSunColour);
}

void KeyframeEditor::draw_controls(project::PlaybackSession& session) {
    settings::Keyframes& keyframes = session.get_render_state().keyframes;
    draw_heading("Keyframes");
    draw_hint_text("Add a key, move the playhead, change the time or any setting, and add another.");
    draw_row_label("Playhead", "Seconds into the film.");
    if (double entered_seconds = playhead_seconds_;
        ImGui::InputDouble("##playhead", &entered_seconds, 1, 5, "%.1f s") && entered_seconds >= 0)
        seek_playhead(session, std::min(entered_seconds, settings::kMaxAnimationSeconds));
    if (draw_toggle_button("Add key (I)", false, begin_grid_cell(0, 3))) add_keyframe(session);
    ImGui::BeginDisabled(!std::ranges::binary_search(keyframes.get_key_times(), playhead_seconds_));
    if (draw_toggle_button("Delete", false, begin_grid_cell(1, 3))) keyframes.remove_keys(playhead_seconds_);
    ImGui::EndDisabled();
    if (draw_toggle_button("Preview", is_previewing_, begin_grid_cell(2, 3))) {
        is_previewing_ = !is_previewing_;
        session.pause();
        if (playhead_seconds_ >= keyframes.get_duration_seconds()) playhead_seconds_ = 0;
    }
    const auto track_at_playhead = std::ranges::find_if(
        keyframes.tracks, [&](const auto& track) { return track.second.contains(playhead_seconds_); });
    for (int i = 0; track_at_playhead != keyframes.tracks.end() && i < std::ssize(settings::kEasingNames); ++i) {
        const auto easing = static_cast<settings::Easing>(i);
        if (draw_toggle_button(settings::kEasingNames[i],
                               track_at_playhead->second.at(playhead_seconds_).easing == easing, begin_grid_cell(i, 5)))
            keyframes.set_easing(playhead_seconds_, easing);
    }
    for (const auto& [setting_key, track] : keyframes.tracks)
        draw_hint_text(std::format("{}: {}", setting_key, track.size()));
}

}  // namespace lume::ui
