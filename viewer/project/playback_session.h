#pragma once

#include <memory>

#include "engine/render/scene_pass.h"
#include "engine/scene/scene.h"
#include "viewer/project/scene_info.h"

namespace lume::project {

/// A scene, the render state of its project, and the clock that plays it. Each Document owns one, and so does the
/// active cue of a show. It never reads the system clock: the caller passes the elapsed time.
///
/// There are two time axes. Scene time is the setting time.frame, in source frames. Animation time is the position in
/// the project's keyframe tracks, in seconds, and may drive any setting, including time.frame.
class PlaybackSession {
public:
    /// Starts paused, at animation time 0. Keyframes are not applied until seek_animation().
    PlaybackSession(std::shared_ptr<const scene::Scene> scene, render::RenderState render_state);

    [[nodiscard]] const scene::Scene& get_scene() const { return *scene_; }
    [[nodiscard]] const std::shared_ptr<const scene::Scene>& get_shared_scene() const { return scene_; }
    [[nodiscard]] const SceneInfo& get_scene_info() const { return scene_info_; }
    [[nodiscard]] render::RenderState& get_render_state() { return render_state_; }
    [[nodiscard]] const render::RenderState& get_render_state() const { return render_state_; }
    [[nodiscard]] settings::Settings& get_settings() { return render_state_.settings; }
    [[nodiscard]] const settings::Settings& get_settings() const { return render_state_.settings; }

    /// 1 when playing forward, -1 in reverse, 0 when paused.
    [[nodiscard]] int get_direction() const { return direction_; }
    [[nodiscard]] bool is_playing() const { return direction_ != 0; }
    void pause() { direction_ = 0; }
    /// Pauses if playing; otherwise plays forward at normal speed.
    void toggle_playback();
    /// Plays in `direction` (1 or -1), or doubles the speed if already playing in that direction, like the J and L
    /// keys of a video editor.
    void shuttle(int direction);
    /// Pauses and moves by `frame_offset` whole frames.
    void step_frames(int frame_offset);
    /// Sets time.frame to `frame`, clamped to the scene's frames. Does not pause.
    void seek_frame(double frame);
    /// Unless paused, advances time.frame at time.speed. At either end it wraps, reverses or pauses, as time.loop says.
    void advance_time(double elapsed_seconds);

    [[nodiscard]] double get_animation_seconds() const { return animation_seconds_; }
    /// The time of the last keyframe, or 0 if there is none.
    [[nodiscard]] double get_animation_duration_seconds() const;
    /// Sets the animation time and assigns each keyframed setting its value at that time.
    void seek_animation(double seconds);

    /// Replaces the render state, pauses, and seeks to animation time 0.
    void restart(render::RenderState render_state);

private:
    /// Plays at normal speed, after rewinding if the time is already at the end that `direction` leads to.
    void start_playback(int direction);

    std::shared_ptr<const scene::Scene> scene_;
    SceneInfo scene_info_;
    render::RenderState render_state_;
    int direction_ = 0;
    float speed_multiplier_ = 1;
    /// Time spent on the last frame, up to SceneInfo::end_hold_seconds.
    double end_hold_elapsed_seconds_ = 0;
    double animation_seconds_ = 0;
};

}  // namespace lume::project
