#include "engine/render/placement.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels/panels.h"
#include "viewer/ui/platform/imgui_overlay.h"

namespace lume::ui {
namespace {

constexpr float kWelcomeWidthEm = 33;

/// Draws a large button with `description` beside it, and returns whether it was clicked.
bool draw_welcome_button(const char* label, std::string_view description) {
    const float top = ImGui::GetCursorPosY();
    const bool was_clicked = ImGui::Button(label, {em_to_pixels(9), em_to_pixels(2.4F)});
    ImGui::SameLine(0, em_to_pixels(1));
    ImGui::SetCursorPosY(top);
    draw_text(description, kSecondaryTextColour);
    return was_clicked;
}

void draw_recent_files(ViewerState& state) {
    draw_heading("Recent");
    for (int row_index = 0; const std::filesystem::path& path : state.get_panels().recent_paths) {
        ImGui::PushID(row_index++);
        const glm::vec2 origin = from_imvec2(ImGui::GetCursorScreenPos());
        if (ImGui::Selectable("", false, 0, {em_to_pixels(kWelcomeWidthEm), em_to_pixels(1.3F)}))
            state.defer_command([&state, path] { state.get_workspace().open_files({path}); });
        ImGui::PopID();
        draw_tooltip(path.native());
        const auto draw_column = [&](const std::string& text, float left_em, float right_em, ImU32 colour) {
            const ImVec4 clip_rect{origin.x, origin.y, origin.x + em_to_pixels(right_em), origin.y + em_to_pixels(2)};
            ImGui::GetWindowDrawList()->AddText(
                nullptr, 0, to_imvec2(origin + glm::vec2(em_to_pixels(left_em), em_to_pixels(0.15F))), colour,
                text.c_str(), nullptr, 0, &clip_rect);
        };
        draw_column(path.filename(), 0, 13, kTextColour);
        draw_column(path.parent_path(), 14, kWelcomeWidthEm, kSecondaryTextColour);
    }
}

}  // namespace

void draw_welcome(ViewerState& state, const Rect& viewport_rect) {
    begin_floating_panel("welcome", render::to_vec2(viewport_rect.size()) / 2.0F, {0.5F, 0.55F},
                         ImGuiWindowFlags_NoBackground);
    const auto [font, font_size_px] = get_large_font();
    ImGui::GetWindowDrawList()->AddText(font, font_size_px, ImGui::GetCursorScreenPos(), kSunColour, "Chronolume");
    ImGui::Dummy({em_to_pixels(kWelcomeWidthEm), font_size_px});
    draw_text("Relight a time-lapse, or see many moments of a movement in one picture.");
    ImGui::Dummy({0, em_to_pixels(0.7F)});

    ImGui::BeginDisabled(state.get_workspace().get_loader() != nullptr);
    if (draw_welcome_button("Try the demo",
                            "A day in a town square, and a falling coin.\nThey are made on this computer."))
        state.get_workspace().open_demo();
    if (draw_welcome_button(
            "Open footage…",
            "A folder of photos or a video from a fixed camera,\nor a folder that holds left and right."))
        prompt_open(state, "Open footage");
    if (draw_welcome_button("Open a scene…",
                            "A .lume scene or a .json project.\nYou can also drop any of these on the window."))
        prompt_open(state);
    if (!state.get_panels().recent_paths.empty()) draw_recent_files(state);
    ImGui::EndDisabled();
    ImGui::End();
}

}  // namespace lume::ui
