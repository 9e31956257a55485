#include <imgui.h>

#include <optional>
#include <string>

#include "viewer/ui/commands.h"
#include "viewer/ui/panels/panels.h"

namespace lume::ui {

void draw_quit_dialog(ViewerState& state) {
    std::optional<std::string>& quit_error = state.get_panels().quit_error;
    if (quit_error && !ImGui::IsPopupOpen("quit")) ImGui::OpenPopup("quit");
    ImGui::SetNextWindowPos(to_imvec2(from_imvec2(ImGui::GetIO().DisplaySize) / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em_to_pixels(32), 0});
    if (!ImGui::BeginPopupModal("quit", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
    draw_heading("Your work could not be autosaved");
    ImGui::PushTextWrapPos();
    draw_text(quit_error.value_or(""));
    ImGui::PopTextWrapPos();
    if (draw_toggle_button("Save as…", true)) {
        quit_error.reset();
        state.defer_command([&state] { prompt_save(state); });
    }
    ImGui::SameLine();
    if (ImGui::Button("Discard and quit (Ctrl+D)")) state.stop_event_loop();
    ImGui::SameLine();
    if (ImGui::Button("Cancel (Esc)")) quit_error.reset();
    if (!quit_error) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace lume::ui
