#include "viewer/project/playback_session.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lume::project {

PlaybackSession::PlaybackSession(std::shared_ptr<const scene::Scene> scene, render::RenderState render_state)
    : scene_(std::move(scene)), scene_info_(project::get_scene_info(*scene_)), render_state_(std::move(render_state)) {}

void PlaybackSession::start_playback(int direction) {
    direction_ = direction;
    speed_multiplier_ = 1;
    auto& time = get_settings().time;
    const double end_frame = direction > 0 ? scene_info_.get_last_frame() : 0;
    if (time.frame == end_frame && time.loop != settings::LoopMode::kBounce)
        time.frame = scene_info_.get_last_frame() - end_frame;
}

void PlaybackSession::toggle_playback() {
    if (is_playing()) return pause();
    start_playback(1);
}

void PlaybackSession::shuttle(int direction) {
    constexpr float kMaxSpeedMultiplier = 32;
    if (direction != direction_) return start_playback(direction);
    speed_multiplier_ = std::min(speed_multiplier_ * 2, kMaxSpeedMultiplier);
}

void PlaybackSession::step_frames(int frame_offset) {
    pause();
    const double frame = get_settings().time.frame;
    seek_frame((frame_offset > 0 ? std::floor(frame) : std::ceil(frame)) + frame_offset);
}

void PlaybackSession::seek_frame(double frame) {
    get_settings().time.frame = std::clamp(frame, 0.0, scene_info_.get_last_frame());
}

void PlaybackSession::advance_time(double elapsed_seconds) {
    if (!is_playing()) return;
    auto& time = get_settings().time;
    const double last_frame = scene_info_.get_last_frame();
    const double unwrapped_frame =
        time.frame + elapsed_seconds * direction_ * speed_multiplier_ * time.speed * scene_info_.frames_per_second;
    time.frame = std::clamp(unwrapped_frame, 0.0, last_frame);
    if (time.frame == unwrapped_frame) return;
    if (time.loop == settings::LoopMode::kOnce || last_frame <= 0) return pause();
    if (unwrapped_frame > last_frame && scene_info_.end_hold_seconds > 0) {
        end_hold_elapsed_seconds_ += elapsed_seconds;
        if (end_hold_elapsed_seconds_ < scene_info_.end_hold_seconds) return;
        end_hold_elapsed_seconds_ = 0;
    }
    const double wrap_count = std::floor(unwrapped_frame / last_frame);
    time.frame = unwrapped_frame - wrap_count * last_frame;
    if (time.loop == settings::LoopMode::kBounce && std::fmod(wrap_count, 2) != 0) {
        time.frame = last_frame - time.frame;
        direction_ = -direction_;
    }
}

double PlaybackSession::get_animation_duration_seconds() const {
    return render_state_.keyframes.get_duration_seconds();
}

void PlaybackSession::seek_animation(double seconds) {
    animation_seconds_ = seconds;
    render_state_.keyframes.apply_tracks(seconds, get_settings());
}

void PlaybackSession::restart(render::RenderState render_state) {
    render_state_ = std::move(render_state);
    pause();
    end_hold_elapsed_seconds_ = 0;
    seek_animation(0);
}

}  // namespace lume::project
