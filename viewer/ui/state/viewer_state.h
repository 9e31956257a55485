#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/ui/platform/window.h"
#include "viewer/ui/state/look_library.h"
#include "viewer/ui/state/notification_list.h"
#include "viewer/ui/state/panel_state.h"
#include "viewer/ui/state/workspace.h"

namespace lume::ui {

/// The root of the viewer's state, which panels and shortcuts share. commands.h has the operations on it.
class ViewerState {
public:
    /// `window` must outlive the state.
    explicit ViewerState(Window& window);
    ViewerState(const ViewerState&) = delete;
    ViewerState& operator=(const ViewerState&) = delete;

    [[nodiscard]] Window& get_window() { return window_; }
    [[nodiscard]] Workspace& get_workspace() { return workspace_; }
    [[nodiscard]] PanelState& get_panels() { return panels_; }
    [[nodiscard]] LookLibrary& get_look_library() { return look_library_; }
    [[nodiscard]] const NotificationList& get_notifications() const { return notifications_; }

    [[nodiscard]] bool has_document() const { return !workspace_.empty(); }
    // Shorthand for the current document. These three require has_document().
    [[nodiscard]] project::Document& get_document() { return workspace_.get_current_document(); }
    [[nodiscard]] project::PlaybackSession& get_session() { return get_document().get_session(); }
    [[nodiscard]] settings::Settings& get_settings() { return get_document().get_settings(); }
    /// Returns the current document's directory, or else the working directory, with a trailing separator.
    [[nodiscard]] std::filesystem::path get_dialog_directory();

    /// Queues `command` to run after the panels are drawn, when it is safe to destroy objects that they refer to.
    void defer_command(std::function<void()> command) { deferred_commands_.push_back(std::move(command)); }
    /// Runs the queued commands. Any exception other than gpu::DeviceLost is shown as an error notification.
    void run_deferred_commands();
    void show_message(std::string text, NotificationSeverity severity = NotificationSeverity::kInfo) {
        notifications_.add_message(std::move(text), severity);
    }

    /// Advances playback, animations and notifications, and polls background tasks. Returns whether anything is still
    /// animating.
    bool advance_time(double elapsed_seconds);
    /// Returns whether a load or an export is running, whose progress bar needs periodic redraws.
    [[nodiscard]] bool has_background_task() const {
        return workspace_.get_loader() != nullptr || panels_.export_panel.is_busy();
    }

    /// Ends the event loop without checking for unsaved work; request_quit() in commands.h does check.
    void stop_event_loop() { is_running_ = false; }
    [[nodiscard]] bool is_running() const { return is_running_; }

private:
    Window& window_;
    NotificationList notifications_;
    LookLibrary look_library_{notifications_};
    Workspace workspace_{*this};
    PanelState panels_;
    std::vector<std::function<void()>> deferred_commands_;
    bool is_running_ = true;
};

}  // namespace lume::ui
