#include "viewer/ui/panels/panels.h"

#include <functional>
#include <utility>

#include "engine/render/placement.h"
#include "viewer/ui/viewport/viewport_controls.h"

namespace lume::ui {
namespace {

constexpr float kSidebarWidthEm = 20;
constexpr float kTimelineHeightEm = 6;

/// Draws a panel that fills `area`. It has no background: the swapchain image is cleared to kPanelColour, which is much
/// faster on a software device than blending.
void draw_fixed_panel(const char* id, const Rect& area, const std::function<void()>& draw_content) {
    if (area.empty()) return;
    ImGui::SetNextWindowPos(to_imvec2({area.left, area.top}));
    ImGui::SetNextWindowSize(to_imvec2(render::to_vec2(area.size())));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoNav);
    draw_content();
    ImGui::End();
}

}  // namespace

void begin_floating_panel(const char* id, glm::vec2 position_px, glm::vec2 pivot, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imvec2(position_px), ImGuiCond_Always, to_imvec2(pivot));
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
}

Rect draw_panels(ViewerState& state) {
    PanelState& panels = state.get_panels();
    const Size window_size = state.get_window().get_drawable_size();
    Rect viewport_rect = Rect::from_size(window_size);
    if (state.has_document()) {
        const auto sidebar_width = static_cast<int>(em_to_pixels(kSidebarWidthEm));
        const auto timeline_height = static_cast<int>(em_to_pixels(kTimelineHeightEm));
        if (panels.is_visible && window_size.width > sidebar_width * 3 / 2 &&
            window_size.height > timeline_height * 2) {
            viewport_rect = {0, 0, window_size.width - sidebar_width, window_size.height - timeline_height};
            draw_fixed_panel("sidebar", {viewport_rect.right, 0, window_size.width, window_size.height},
                             [&] { draw_sidebar(state); });
            draw_fixed_panel("timeline", {0, viewport_rect.bottom, viewport_rect.right, window_size.height},
                             [&] { draw_timeline(state); });
        }
        draw_fixed_panel("viewport", viewport_rect, [&] { draw_viewport_controls(state, viewport_rect); });
    } else {
        draw_welcome(state, viewport_rect);
    }
    draw_notifications(state, viewport_rect);
    if (panels.is_help_visible) draw_help(state);
    if (auto selection_command = panels.file_picker.draw_dialog()) state.defer_command(std::move(selection_command));
    draw_quit_dialog(state);
    return viewport_rect;
}

}  // namespace lume::ui
