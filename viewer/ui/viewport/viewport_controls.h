#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

/// Handles pointer input over the viewport (zoom, pan, the wipe and the scene editor's tools), and draws their overlays
/// in the current ImGui window.
void draw_viewport_controls(ViewerState& state, const Rect& viewport_rect);

/// Multiplies view.zoom by `factor`, within its range. `anchor`, in normalised image coordinates, keeps its position on
/// screen; it defaults to the centre of the view.
void apply_zoom(settings::Settings& settings, float factor, std::optional<glm::vec2> anchor = std::nullopt);

}  // namespace lume::ui
