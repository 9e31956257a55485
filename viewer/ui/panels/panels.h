#pragma once

#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

/// Draws every panel, and returns the viewport's rectangle in window pixels.
[[nodiscard]] Rect draw_panels(ViewerState& state);

// These two fill the current ImGui window.
void draw_sidebar(ViewerState& state);
void draw_timeline(ViewerState& state);

// Each of these opens its own ImGui window.
void draw_welcome(ViewerState& state, const Rect& viewport_rect);
void draw_notifications(ViewerState& state, const Rect& viewport_rect);
void draw_help(ViewerState& state);
void draw_quit_dialog(ViewerState& state);

/// Begins an undecorated, automatically sized ImGui window whose point `pivot` (0 to 1 on each axis) is at
/// `position_px`. The caller must call ImGui::End().
void begin_floating_panel(const char* id, glm::vec2 position_px, glm::vec2 pivot, ImGuiWindowFlags flags = 0);

}  // namespace lume::ui
