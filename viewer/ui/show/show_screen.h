#pragma once

#include <functional>
#include <optional>

#include "viewer/show/show_renderer.h"
#include "viewer/ui/platform/imgui_overlay.h"
#include "viewer/ui/platform/window.h"

namespace lume::ui {

/// One window of a show (the output or the console), with its own renderer and ImGui context.
class ShowScreen {
public:
    ShowScreen(std::optional<Size> size, bool limits_flashes)
        : window(size), renderer_(window.get_commands(), limits_flashes) {}
    ~ShowScreen();
    ShowScreen(const ShowScreen&) = delete;
    ShowScreen& operator=(const ShowScreen&) = delete;

    /// Forwards `event` to ImGui if it is addressed to this window.
    void handle_event(const SDL_Event& event);
    /// Renders and presents one frame. `draw_ui` receives the drawable size, issues the ImGui calls, and returns the
    /// rectangle that remains for the scene.
    void draw_frame(show::ShowController& controller, double now_seconds, const std::function<Rect(Size)>& draw_ui);

    Window window;

private:
    /// Recreates the overlay with a font size proportional to `drawable_size`.
    void create_overlay(Size drawable_size);

    show::ShowRenderer renderer_;
    std::optional<ImGuiOverlay> overlay_;
    ImGuiContext* imgui_context_ = nullptr;
    /// The drawable size that `overlay_` was created for.
    Size overlay_size_;
};

}  // namespace lume::ui
