#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>

#include "viewer/ui/platform/window.h"

struct ImFont;

namespace lume::ui {

struct SizedFont {
    ImFont* font;
    float size_px;
};

/// Returns the font for titles and captions in the current ImGui context.
[[nodiscard]] SizedFont get_large_font();

/// A Dear ImGui context for one window, with coordinates in drawable pixels. All calls to ImGui's back ends are in this
/// class, since their interfaces differ between versions.
class ImGuiOverlay {
public:
    /// Creates the context and makes it current. `large_font_px` overrides the size of get_large_font().
    explicit ImGuiOverlay(Window& window, std::optional<float> large_font_px = std::nullopt);
    ~ImGuiOverlay();
    ImGuiOverlay(const ImGuiOverlay&) = delete;
    ImGuiOverlay& operator=(const ImGuiOverlay&) = delete;

    [[nodiscard]] float get_scale() const { return scale_; }

    void handle_event(const SDL_Event& event);
    void begin_frame();
    /// Ends the ImGui frame and records its draw commands over `target`.
    void draw_frame(const gpu::Texture& target);

private:
    static constexpr glm::vec2 kOffScreenPosition{-1e6F};

    Window& window_;
    float scale_;
    gpu::Handle<VkDescriptorPool> descriptor_pool_;
    /// In SDL's window coordinates.
    glm::vec2 mouse_position_ = kOffScreenPosition;
    std::array<bool, 3> mouse_buttons_{};
};

}  // namespace lume::ui
