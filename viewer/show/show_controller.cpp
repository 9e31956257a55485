#include "viewer/show/show_controller.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <set>
#include <utility>

namespace lume::show {
namespace {

/// Limits one playback step, so that playback resumes after a stall instead of jumping.
constexpr double kMaxTimeStepSeconds = 0.5;
constexpr double kOriginalViewFadeSeconds = 0.25;
constexpr double kCaptionFadeSeconds = 0.7;
/// Delay before loading again once every cue has failed to load.
constexpr double kLoadRetrySeconds = 5;
/// Delay before activating the next cue after one has failed to render.
constexpr double kRenderRetrySeconds = 1;
/// Bounds memory use when cues are stepped through faster than they load.
constexpr std::size_t kMaxProjectLoadCount = 5;

bool is_load_finished(const std::shared_future<project::LoadedProject>& load) {
    return load.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

ShowController::ShowController(Show initial_show, bool is_unattended, LogCallback log, int first_cue_index)
    : show(std::move(initial_show)),
      is_unattended_(is_unattended),
      log_(std::move(log)),
      configured_cue_count_(show.cues.size()),
      requested_cue_index_(first_cue_index) {}

void ShowController::advance_time(double now_seconds) {
    advance_playback(std::min(now_seconds - std::exchange(current_seconds_, now_seconds), kMaxTimeStepSeconds));
    if (is_unattended_ && last_interaction_seconds_ &&
        now_seconds - *last_interaction_seconds_ >= show.idle_timeout_seconds) {
        last_interaction_seconds_.reset();
        reset_cue();
        log_("Idle: reset");
    }
    if (show.cues.empty()) return;
    if (is_next_cue_due()) step_cue(1);
    if (now_seconds < retry_time_seconds_) return;
    prefetch_cues();
    if (requested_cue_index_) activate_requested_cue();
}

bool ShowController::is_next_cue_due() const {
    if (!is_unattended_ || !active_cue || has_interaction() || requested_cue_index_) return false;
    // A single cue plays indefinitely, unless a new capture has replaced it.
    if (cue_count() == 1 && show.cues[0] == active_cue->cue) return false;
    return current_seconds_ - cue_start_seconds_ >=
           std::max(active_cue->cue.duration_seconds, active_cue->session.get_animation_duration_seconds());
}

void ShowController::advance_playback(double elapsed_seconds) {
    if (!active_cue || !active_cue->is_playing) return;
    project::PlaybackSession& session = active_cue->session;
    const double previous_frame = session.get_settings().time.frame;
    if (const double duration_seconds = session.get_animation_duration_seconds(); duration_seconds > 0) {
        const double seconds = session.get_animation_seconds() + elapsed_seconds;
        session.seek_animation(is_unattended_ ? std::fmod(seconds, duration_seconds) : seconds);
    } else {
        if (!session.is_playing()) session.toggle_playback();
        session.advance_time(elapsed_seconds);
        active_cue->is_playing = session.is_playing();
    }
    // A jump back by more than half the scene is the loop wrapping around, and a crossfade hides the cut.
    if (previous_frame - session.get_settings().time.frame > session.get_scene_info().get_last_frame() / 2)
        start_crossfade();
}

void ShowController::prefetch_cues() {
    std::set<std::filesystem::path> required_paths;
    for (const int offset : {0, 1, -1}) required_paths.insert(show.cues[wrap_cue_index(get_cue_index() + offset)].path);
    // Unfinished loads are kept, since destroying the future of a std::async call blocks.
    std::erase_if(project_loads_, [&](const auto& entry) {
        const auto& [path, load] = entry;
        return !required_paths.contains(path) && is_load_finished(load);
    });
    for (const std::filesystem::path& path : required_paths) {
        if (!project_loads_.contains(path) && project_loads_.size() < kMaxProjectLoadCount)
            project_loads_[path] = std::async(std::launch::async, project::load_project, path);
    }
}

void ShowController::activate_requested_cue() {
    const int index = wrap_cue_index(*requested_cue_index_);
    const Cue& cue = show.cues[index];
    const auto load = project_loads_.find(cue.path);
    if (load == project_loads_.end() || !is_load_finished(load->second)) return;
    try {
        const project::LoadedProject& loaded = load->second.get();
        const render::RenderState initial_state = make_cue_state(loaded, cue);
        for (const std::string& warning : loaded.warnings) log_(std::format("Cue {}: {}", index + 1, warning));
        active_cue = ActiveCue{index, cue, initial_state, {loaded.scene, initial_state}};
    } catch (const std::exception& error) {
        skip_unloadable_cue(index, error.what());
        project_loads_.erase(load);
        return;
    }
    consecutive_failure_count_ = 0;
    cue_activation_seconds_ = current_seconds_;
    requested_cue_index_.reset();
    reset_cue();
    start_crossfade(cue.fade_seconds);
    log_(std::format("Cue {}: {}", index + 1, cue.path.filename().string()));
}

void ShowController::skip_unloadable_cue(int index, std::string_view error_message) {
    log_(std::format("Skipped cue {}: {}", index + 1, error_message));
    const int next_index = index + step_direction_;
    // At either end of the playlist, a presentation stays on its active cue.
    if (!is_unattended_ && active_cue && next_index != wrap_cue_index(next_index)) {
        requested_cue_index_.reset();
        consecutive_failure_count_ = 0;
        return;
    }
    requested_cue_index_ = next_index;
    if (++consecutive_failure_count_ >= cue_count()) retry_time_seconds_ = current_seconds_ + kLoadRetrySeconds;
}

void ShowController::go_to_cue(int index) {
    requested_cue_index_ = index;
    step_direction_ = 1;
}

void ShowController::step_cue(int direction) {
    const int index = get_cue_index() + direction;
    if (show.cues.empty() || (!is_unattended_ && index != wrap_cue_index(index))) return;
    requested_cue_index_ = wrap_cue_index(index);
    step_direction_ = direction;
}

void ShowController::reset_cue() {
    if (!active_cue) return;
    active_cue->session.restart(active_cue->initial_state);
    active_cue->is_playing = active_cue->cue.autoplay;
    is_original_view_ = false;
    cue_start_seconds_ = current_seconds_;
    start_crossfade();
}

void ShowController::set_blackout(bool is_enabled) {
    if (std::exchange(is_blackout_, is_enabled) != is_enabled) start_crossfade();
}

void ShowController::set_original_view(bool is_enabled) {
    if (std::exchange(is_original_view_, is_enabled) != is_enabled) start_crossfade(kOriginalViewFadeSeconds);
}

void ShowController::start_crossfade(double duration_seconds) {
    ++fade_id_;
    fade_start_seconds_ = current_seconds_;
    fade_duration_seconds_ = duration_seconds;
}

float ShowController::get_fade_fraction() const {
    const double elapsed_seconds = current_seconds_ - fade_start_seconds_;
    return elapsed_seconds >= fade_duration_seconds_ ? 1 : static_cast<float>(elapsed_seconds / fade_duration_seconds_);
}

float ShowController::get_caption_fade_fraction() const {
    return static_cast<float>(std::min((current_seconds_ - cue_activation_seconds_) / kCaptionFadeSeconds, 1.0));
}

void ShowController::skip_failed_cue(std::string_view error_message) {
    log_(std::format("Skipped cue {}: {}", active_cue->index + 1, error_message));
    go_to_cue(active_cue->index + 1);
    active_cue.reset();
    retry_time_seconds_ = current_seconds_ + kRenderRetrySeconds;
}

void ShowController::set_captures(std::span<const Cue> captures) {
    show.cues.resize(configured_cue_count_);
    show.cues.append_range(captures);
    if (!active_cue || std::cmp_less(active_cue->index, configured_cue_count_)) return;
    // The active cue is a capture, whose index changes when an older one is dropped.
    const auto match = std::ranges::find(show.cues, active_cue->cue);
    if (match != show.cues.end()) active_cue->index = static_cast<int>(match - show.cues.begin());
}

}  // namespace lume::show
