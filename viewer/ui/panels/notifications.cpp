#include <algorithm>
#include <cmath>
#include <format>

#include "viewer/ui/panels/panels.h"

namespace lume::ui {

void draw_notifications(ViewerState& state, const Rect& viewport_rect) {
    jobs::AsyncLoader* const loader = state.get_workspace().get_loader();
    if (state.get_notifications().empty() && loader == nullptr) return;
    begin_floating_panel("notifications", {static_cast<float>(viewport_rect.right) / 2, em_to_pixels(1)}, {0.5F, 0},
                         loader != nullptr ? 0 : ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(std::min(em_to_pixels(40), static_cast<float>(viewport_rect.right) - em_to_pixels(2)));
    for (const Notification& message : state.get_notifications().get_messages())
        draw_text(message.text, message.severity == NotificationSeverity::kError ? kErrorColour : kTextColour);
    ImGui::PopTextWrapPos();
    if (loader != nullptr) {
        const Progress::Snapshot progress = loader->get_progress().get_snapshot();
        draw_text(progress.remaining_seconds
                      ? std::format("{}, {:.0f} s left", progress.stage, std::ceil(*progress.remaining_seconds))
                      : progress.stage);
        ImGui::ProgressBar(static_cast<float>(progress.fraction), {em_to_pixels(18), 0}, "");
        ImGui::SameLine();
        if (ImGui::Button("Cancel")) loader->cancel();
    }
    ImGui::End();
}

}  // namespace lume::ui
