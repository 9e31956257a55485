#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace lume::ui {

inline constexpr glm::vec3 kPanelColour{0.105F, 0.11F, 0.125F};
inline constexpr glm::vec3 kBackgroundColour{0.055F, 0.058F, 0.066F};
inline constexpr ImU32 kSunColour = IM_COL32(245, 178, 76, 255);
inline constexpr ImU32 kSkyColour = IM_COL32(104, 164, 232, 255);
inline constexpr ImU32 kTextColour = IM_COL32(226, 228, 233, 255);
inline constexpr ImU32 kSecondaryTextColour = IM_COL32(142, 147, 158, 255);
inline constexpr ImU32 kErrorColour = IM_COL32(255, 138, 120, 255);
inline constexpr ImU32 kLineColour = IM_COL32(62, 66, 75, 255);
inline constexpr ImU32 kInsetColour = IM_COL32(17, 18, 21, 255);

/// Returns `colour` with its alpha replaced by `alpha`, in [0, 255].
[[nodiscard]] constexpr ImU32 with_alpha(ImU32 colour, unsigned alpha) {
    return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

/// Adds the embedded font to the current ImGui context, with a height of `size_px`.
void add_font(float size_px);
/// Loads the default font and sets the style of the current ImGui context. `scale` multiplies all sizes.
void apply_theme(float scale);

/// Converts a length from multiples of the font height to pixels. Layouts use this unit, so that they scale with the
/// display's pixel density.
[[nodiscard]] inline float em_to_pixels(float length_em) {
    return ImGui::GetFontSize() * length_em;
}

[[nodiscard]] inline ImVec2 to_imvec2(glm::vec2 v) {
    return {v.x, v.y};
}

[[nodiscard]] inline glm::vec2 from_imvec2(ImVec2 v) {
    return {v.x, v.y};
}

}  // namespace lume::ui
