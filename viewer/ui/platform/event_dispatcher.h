#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "viewer/ui/platform/imgui_overlay.h"
#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

/// Dispatches SDL events to ImGui and to the viewer's shortcuts and commands.
class EventDispatcher {
public:
    /// Processes one frame's events, waiting up to `timeout_ms` for the first, or indefinitely if it is negative.
    /// Returns whether there were any.
    bool process_events(ViewerState& state, ImGuiOverlay& overlay, int timeout_ms);

private:
    void handle_event(const SDL_Event& event, ViewerState& state);

    /// An event that was dequeued, but belongs to the next frame.
    std::optional<SDL_Event> deferred_event_;
    /// The paths received since the last SDL_DROPCOMPLETE.
    std::vector<std::filesystem::path> dropped_paths_;
};

}  // namespace lume::ui
