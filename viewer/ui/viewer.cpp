#include "viewer/ui/viewer.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <thread>
#include <utility>

#include "engine/core/stopwatch.h"
#include "viewer/ui/panels/panels.h"
#include "viewer/ui/platform/event_dispatcher.h"
#include "viewer/ui/viewport/pipeline_precompiler.h"

namespace lume::ui {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// The number of frames drawn after an event. ImGui needs several to converge on a new layout.
constexpr int kLayoutFrameCount = 3;
/// The time without input after which a draft is replaced by the final image, and cache warm-up starts.
constexpr milliseconds kIdleDelay{180};
/// Limits the frame rate, since presentation does not always wait for the vertical blank.
constexpr milliseconds kMinFrameDuration{8};
/// The maximum time step for the frame that ends an idle wait, so that an animation started by its input does not skip.
constexpr double kMaxWakeStepSeconds = 0.02;

// Event timeouts, by what the loop is waiting for.
constexpr int kNoTimeout = -1;
constexpr int kIdleDelayPollMs = 30;
constexpr int kProgressPollMs = 100;
constexpr int kHiddenProgressPollMs = 250;
constexpr int kPrecompilerPollMs = 250;
constexpr int kNotificationPollMs = 500;

/// The window and its event loop.
class Viewer {
public:
    explicit Viewer(std::optional<Size> size) : window_(size), overlay_(std::in_place, window_), state_(window_) {}

    [[nodiscard]] ViewerState& get_state() { return state_; }

    void run_event_loop() {
        for (auto previous_time = Clock::now(); state_.is_running();) {
            const bool has_input = event_dispatcher_.process_events(state_, *overlay_, get_event_timeout_ms());
            const auto now = Clock::now();
            double elapsed_seconds = std::chrono::duration<double>(now - std::exchange(previous_time, now)).count();
            if (has_input) {
                pending_frame_count_ = kLayoutFrameCount;
                last_input_time_ = now;
                if (!is_animating_) elapsed_seconds = std::min(elapsed_seconds, kMaxWakeStepSeconds);
            }
            is_animating_ = state_.advance_time(elapsed_seconds) && window_.is_visible();
            const bool has_recent_input = now - last_input_time_ < kIdleDelay;
            if (window_.is_visible()) draw_frame(has_recent_input);
            pending_frame_count_ = std::max(pending_frame_count_ - 1, 0);
            if (window_.is_visible() && !has_recent_input) run_idle_work();
            if (is_animating_) std::this_thread::sleep_until(now + kMinFrameDuration);
        }
    }

private:
    [[nodiscard]] Viewport& get_viewport() { return state_.get_workspace().get_viewport(); }
    [[nodiscard]] bool is_precompiling() const { return precompiler_ && !precompiler_->is_done(); }

    void draw_frame(bool has_recent_input) {
        if (overlay_->get_scale() != window_.get_ui_scale()) overlay_.emplace(window_);
        const Stopwatch frame_timer;
        overlay_->begin_frame();
        const Rect viewport_rect = draw_panels(state_);
        const bool is_control_held = ImGui::IsAnyItemActive() && ImGui::IsAnyMouseDown();
        const bool is_dragging = (is_control_held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) ||
                                 ImGui::IsMouseDragging(ImGuiMouseButton_Right, 1) ||
                                 ImGui::IsMouseDragging(ImGuiMouseButton_Middle, 1);
        is_interacting_ = has_recent_input && (is_interacting_ || is_dragging || ImGui::GetIO().MouseWheel != 0);
        // A whole drag is one undo step.
        if (state_.has_document() && !is_control_held)
            state_.defer_command([this] { state_.get_document().commit_edit(); });
        state_.run_deferred_commands();

        gpu::Texture image;
        if (state_.has_document() && !viewport_rect.empty()) {
            update_window_title();
            image = render_viewport(viewport_rect.size());
        }
        const auto target = window_.get_swapchain().acquire_image(window_.get_drawable_size());
        if (!target) return ImGui::EndFrame();
        const Rect target_rect = Rect::from_size(target->size);
        if (!image || viewport_rect != target_rect) window_.get_commands().clear(*target, {kPanelColour, 1});
        if (image) get_viewport().blit_image(*target, intersect_rects(viewport_rect, target_rect));
        overlay_->draw_frame(*target);
        window_.get_swapchain().present();
        if (image) get_viewport().end_frame(frame_timer.get_elapsed_seconds());
    }

    void update_window_title() {
        const project::Document& document = state_.get_document();
        window_.set_title(std::format("{}{} - Chronolume", document.get_path().filename().string(),
                                      document.has_unsaved_changes() ? " *" : ""));
    }

    [[nodiscard]] const gpu::Texture& render_viewport(Size size) {
        const LookLibrary& look_library = state_.get_look_library();
        const PanelState& panels = state_.get_panels();
        return get_viewport().render_image({.render_state = state_.get_document().get_render_state(),
                                            .size = size,
                                            .fade_source_settings = look_library.get_fade_source_settings(),
                                            .fade_source_weight = look_library.get_fade_source_weight(),
                                            .wipe_fraction = panels.wipe_fraction,
                                            .background_colour = panels.is_visible ? kBackgroundColour : glm::vec3(0)},
                                           is_interacting_ || look_library.is_fading());
    }

    /// Warms up the renderer's caches for about one frame's duration, so that the next event is handled promptly.
    void run_idle_work() {
        if (!precompiler_ && window_.get_commands().device().is_software())
            precompiler_.emplace(state_.has_document() ? std::optional(state_.get_document().get_scene_info().kind)
                                                       : std::nullopt);
        if (!state_.has_document() || get_viewport().is_draft() || is_precompiling()) return;
        RendererWarmUp& warm_up = get_viewport().get_warm_up();
        for (const auto deadline = Clock::now() + kMinFrameDuration; !warm_up.is_done() && Clock::now() < deadline;)
            warm_up.run_next_job();
    }

    /// Returns how long to wait for the next event. With no pending work the wait is unbounded, and uses no CPU time.
    [[nodiscard]] int get_event_timeout_ms() {
        if (!window_.is_visible()) return state_.has_background_task() ? kHiddenProgressPollMs : kNoTimeout;
        if (is_animating_ || pending_frame_count_ > 0) return 0;
        if (Clock::now() - last_input_time_ < kIdleDelay) return kIdleDelayPollMs;
        if (state_.has_document()) {
            if (get_viewport().is_draft()) return 0;
            if (!get_viewport().get_warm_up().is_done()) return is_precompiling() ? kPrecompilerPollMs : 0;
        }
        if (state_.has_background_task()) return kProgressPollMs;
        return state_.get_notifications().empty() ? kNoTimeout : kNotificationPollMs;
    }

    Window window_;
    std::optional<ImGuiOverlay> overlay_;
    ViewerState state_;
    EventDispatcher event_dispatcher_;
    std::optional<PipelinePrecompiler> precompiler_;
    Clock::time_point last_input_time_ = Clock::now();
    int pending_frame_count_ = kLayoutFrameCount;
    bool is_animating_ = false;
    /// Set by a drag or the mouse wheel, and cleared after kIdleDelay without input. While set, drafts are rendered.
    bool is_interacting_ = false;
};

}  // namespace

void run_viewer(const ViewerOptions& options) {
    // Load before creating the window, so that invalid input is reported without a window appearing briefly.
    std::vector<std::unique_ptr<project::Document>> documents;
    for (const auto& path : options.paths)
        documents.emplace_back(std::make_unique<project::Document>(path))->apply_assignments(options.assignments);
    Viewer viewer(options.size);
    ViewerState& state = viewer.get_state();
    Workspace& workspace = state.get_workspace();
    for (auto& document : documents) workspace.add_document(std::move(document));
    if (workspace.get_current_index() > 0) workspace.select_document(0);
    if (options.autoplay && state.has_document()) state.get_session().toggle_playback();
    if (!options.dropped_paths.empty()) workspace.open_files(options.dropped_paths);
    viewer.run_event_loop();
}

}  // namespace lume::ui
