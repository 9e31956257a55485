#pragma once

#include <functional>

#include "viewer/ui/widgets/theme.h"

namespace lume::ui {

/// The screen rectangle of a plot, in pixels. Plot coordinates run from (0, 0) at the bottom left to (1, 1) at the top
/// right.
struct PlotArea {
    glm::vec2 origin;
    glm::vec2 extent;

    /// Converts plot coordinates to window pixels.
    [[nodiscard]] ImVec2 to_screen_position(glm::vec2 position) const {
        return to_imvec2(origin + glm::vec2(position.x, 1 - position.y) * extent);
    }
    /// Returns the pointer's position in plot coordinates, clamped to the plot.
    [[nodiscard]] glm::vec2 get_mouse_position() const;
    /// Plots y = `evaluate`(x) in plot coordinates. If `is_filled`, also shades the area under the curve.
    void draw_curve(const std::function<float(float)>& evaluate, ImU32 colour, bool is_filled = false) const;
    /// Draws a vertical line at the plot coordinate `x`.
    void draw_cursor(float x, ImU32 colour) const;
};

/// Adds an ImGui item that fills the available width, is `height_px` high and receives the mouse.
[[nodiscard]] PlotArea add_plot_area(const char* id, float height_px);

}  // namespace lume::ui
