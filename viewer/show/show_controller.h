#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "viewer/project/playback_session.h"
#include "viewer/show/show.h"

namespace lume::show {

/// The cue on screen, and its playback state.
struct ActiveCue {
    /// Into Show::cues.
    int index = 0;
    Cue cue;
    /// The result of make_cue_state(), which a reset restores.
    render::RenderState initial_state;
    project::PlaybackSession session;
    /// Whether time advances: the project's animation if it has keyframes, otherwise the session's clock. The clock is
    /// not paused with it, so that a bouncing loop resumes in the same direction.
    bool is_playing = false;
};

/// The state machine of a show: the active cue, crossfades, blackout and the idle timeout. It neither reads the system
/// clock nor draws. The adjacent cues are prefetched, and a cue that fails to load is logged and skipped.
class ShowController {
public:
    static constexpr double kDefaultFadeSeconds = 0.5;

    /// If `is_unattended` (a kiosk), the playlist advances and loops automatically, and visitors' changes are reverted
    /// after the idle timeout.
    ShowController(Show initial_show, bool is_unattended, LogCallback log, int first_cue_index = 0);

    /// Call once per frame. `now_seconds` is from any monotonic clock.
    void advance_time(double now_seconds);

    /// Requests a cue, which becomes active once it has loaded.
    void go_to_cue(int index);
    /// Requests the next (`direction` = 1) or previous (-1) cue. Only an unattended show wraps around.
    void step_cue(int direction);
    /// Restarts the idle timeout. The playlist does not advance until it expires.
    void record_interaction() { last_interaction_seconds_ = current_seconds_; }
    /// Restores the active cue's initial state.
    void reset_cue();
    void set_blackout(bool is_enabled);
    /// While enabled, the scene is drawn with default settings and no edits, at the same time and framing.
    void set_original_view(bool is_enabled);
    /// Starts a crossfade from the last displayed frame to the frames that follow.
    void start_crossfade(double duration_seconds = kDefaultFadeSeconds);
    /// Logs `error_message` for the active cue, which could not be rendered, and requests the next.
    void skip_failed_cue(std::string_view error_message);
    /// Appends `captures` to the cues of the show file, replacing those of any earlier call.
    void set_captures(std::span<const Cue> captures);

    [[nodiscard]] int cue_count() const { return static_cast<int>(show.cues.size()); }
    /// Whether there has been input since the idle timeout last expired.
    [[nodiscard]] bool has_interaction() const { return last_interaction_seconds_.has_value(); }
    [[nodiscard]] bool is_blackout() const { return is_blackout_; }
    [[nodiscard]] bool is_original_view() const { return is_original_view_; }
    /// Changes whenever a crossfade starts.
    [[nodiscard]] int get_fade_id() const { return fade_id_; }
    /// Progress of the current crossfade, from 0 to 1.
    [[nodiscard]] float get_fade_fraction() const;
    /// Progress of the caption's fade-in, from 0 to 1. Only activating a cue restarts it.
    [[nodiscard]] float get_caption_fade_fraction() const;
    /// The requested cue if there is one, otherwise the active cue. After a crash, a kiosk restarts at the next.
    [[nodiscard]] int get_cue_index() const {
        return requested_cue_index_.value_or(active_cue ? active_cue->index : 0);
    }

    Show show;
    /// Empty until the first cue has loaded, and after a cue fails to render.
    std::optional<ActiveCue> active_cue;

private:
    [[nodiscard]] int wrap_cue_index(int index) const { return (index % cue_count() + cue_count()) % cue_count(); }
    [[nodiscard]] bool is_next_cue_due() const;
    void advance_playback(double elapsed_seconds);
    void prefetch_cues();
    void activate_requested_cue();
    void skip_unloadable_cue(int index, std::string_view error_message);

    bool is_unattended_;
    LogCallback log_;
    /// The number of cues that precede the captures.
    std::size_t configured_cue_count_;
    std::map<std::filesystem::path, std::shared_future<project::LoadedProject>> project_loads_;
    std::optional<int> requested_cue_index_;
    /// The direction in which an unloadable cue is skipped.
    int step_direction_ = 1;
    int consecutive_failure_count_ = 0;
    bool is_blackout_ = false;
    bool is_original_view_ = false;
    int fade_id_ = 0;
    double fade_duration_seconds_ = 0;

    // Instants on the clock of advance_time().
    double current_seconds_ = 0;
    /// No cue is loaded before this.
    double retry_time_seconds_ = 0;
    double cue_activation_seconds_ = 0;
    /// The active cue's activation or last reset.
    double cue_start_seconds_ = 0;
    double fade_start_seconds_ = 0;
    std::optional<double> last_interaction_seconds_;
};

}  // namespace lume::show
