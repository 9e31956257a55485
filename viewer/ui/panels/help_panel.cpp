#include <vector>

#include "viewer/ui/panels/panels.h"
#include "viewer/ui/shortcuts.h"

namespace lume::ui {

void draw_help(ViewerState& state) {
    std::vector<Shortcut> rows = collect_shortcuts(state);
    std::erase_if(rows, [](const Shortcut& row) { return row.key_label.empty(); });
    rows.push_back({"Wheel", "Zoom at the pointer"});
    rows.push_back({"Right drag", "Pan, with any tool"});
    begin_floating_panel("help", from_imvec2(ImGui::GetIO().DisplaySize) / 2.0F, {0.5F, 0.5F});
    for (const Shortcut& row : rows) {
        draw_text(row.key_label, kSunColour);
        ImGui::SameLine(em_to_pixels(11));
        draw_text(row.help_text);
    }
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) state.get_panels().is_help_visible = false;
    ImGui::End();
}

}  // namespace lume::ui
