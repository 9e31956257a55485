#pragma once

#include <optional>
#include <span>

#include "viewer/show/visitor_input.h"
#include "viewer/ui/widgets/setting_controls.h"

namespace lume::ui {

/// Draws the active cue's caption at the top left, except during a blackout.
void draw_caption(const show::ShowController& controller);
/// Draws a kiosk's buttons, and a ring at `pointer_position`, which is in normalised screen coordinates.
void draw_visitor_controls(std::span<const show::VisitorButton> buttons, std::optional<glm::vec2> pointer_position);

/// Draws the sidebar for the presenter or the kiosk staff, which has no access to the file system. Its Quit button sets
/// `quit_requested`. Returns the rectangle of the window that remains for the scene.
[[nodiscard]] Rect draw_show_panels(show::ShowController& controller, Size window_size, bool& quit_requested);

}  // namespace lume::ui
