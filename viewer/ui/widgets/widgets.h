#pragma once

#include <string_view>

#include "engine/settings/setting.h"
#include "viewer/ui/widgets/theme.h"

namespace lume::ui {

/// The width of the label column of a row of controls.
inline constexpr float kLabelColumnWidthEm = 8.2F;

/// Draws `text` verbatim, without ImGui's format or "##" ID syntax.
void draw_text(std::string_view text, ImU32 colour = kTextColour);
/// Draws `text` in the secondary colour, wrapped to the panel's width.
void draw_hint_text(std::string_view text);
/// Shows `text` while the previous item is hovered and no item is active.
void draw_tooltip(std::string_view text);
void draw_heading(std::string_view text);
/// Draws the label column of a row, with `help` as its tooltip. The next item fills the remaining width.
void draw_row_label(std::string_view label, std::string_view help);
/// Draws a button, highlighted if `is_selected`, and returns whether it was clicked. `label` is drawn verbatim. `width`
/// is in pixels; 0 fits the label.
[[nodiscard]] bool draw_toggle_button(std::string_view label, bool is_selected, float width = 0);
/// Positions cell `index` of a grid with `column_count` equal columns, and returns its width in pixels.
[[nodiscard]] float begin_grid_cell(int index, int column_count);

/// Draws a swatch that opens a colour picker. Returns whether `colour` changed.
bool draw_colour_button(const char* id, glm::vec3& colour);

/// Draws a slider as a filled bar, logarithmic if `range.is_logarithmic()`. A right click sets `default_value`.
/// `format` is a printf format. Returns whether `value` changed.
template <typename Number>
bool draw_slider(const char* id, Number& value, settings::ValueRange range, Number default_value, const char* format);

}  // namespace lume::ui
