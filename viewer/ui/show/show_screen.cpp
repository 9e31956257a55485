#include "viewer/ui/show/show_screen.h"

#include <algorithm>

#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {

ShowScreen::~ShowScreen() {
    // The overlay's destructor acts on the current context.
    ImGui::SetCurrentContext(imgui_context_);
}

void ShowScreen::handle_event(const SDL_Event& event) {
    ImGui::SetCurrentContext(imgui_context_);
    if (overlay_ && event.window.windowID == SDL_GetWindowID(window.get_sdl_window())) overlay_->handle_event(event);
}

void ShowScreen::create_overlay(Size drawable_size) {
    constexpr float kLinesPerScreen = 26;
    constexpr float kMinFontPixels = 12;
    constexpr float kMaxFontPixels = 96;
    // The height of the largest 4:3 rectangle that fits.
    const auto reference_height = static_cast<float>(std::min(drawable_size.height, drawable_size.width * 3 / 4));
    overlay_.emplace(window, std::clamp(reference_height / kLinesPerScreen, kMinFontPixels, kMaxFontPixels));
    overlay_size_ = drawable_size;
    imgui_context_ = ImGui::GetCurrentContext();
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
}

void ShowScreen::draw_frame(show::ShowController& controller, double now_seconds,
                            const std::function<Rect(Size)>& draw_ui) {
    ImGui::SetCurrentContext(imgui_context_);
    const Size drawable_size = window.get_drawable_size();
    if (drawable_size != overlay_size_) create_overlay(drawable_size);
    overlay_->begin_frame();
    const Rect scene_rect = draw_ui(drawable_size);
    const gpu::Texture& frame = renderer_.render_frame(controller, scene_rect.size(), now_seconds);
    gpu::CommandList& commands = window.get_commands();
    const auto target = window.is_visible() ? window.get_swapchain().acquire_image(drawable_size) : std::nullopt;
    if (!target) {
        commands.submit_and_wait();
        return ImGui::EndFrame();
    }
    const Rect target_rect = Rect::from_size(target->size);
    if (scene_rect != target_rect) commands.clear(*target, {kPanelColour, 1});
    commands.blit(frame, Rect::from_size(frame.size), *target, intersect_rects(scene_rect, target_rect));
    overlay_->draw_frame(*target);
    window.get_swapchain().present();
}

}  // namespace lume::ui
