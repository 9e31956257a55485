#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>

#include "engine/gpu/swapchain.h"

namespace lume::ui {

/// An SDL window with its Vulkan device, command list and swapchain.
class Window {
public:
    /// `size` defaults to five sixths of the display's usable area. Throws if there is no display or Vulkan driver.
    explicit Window(std::optional<Size> size);

    [[nodiscard]] SDL_Window* get_sdl_window() const { return window_.get(); }
    [[nodiscard]] gpu::CommandList& get_commands() { return commands_; }
    [[nodiscard]] gpu::Swapchain& get_swapchain() { return swapchain_; }

    [[nodiscard]] Size get_drawable_size() const;
    /// Returns the number of drawable pixels per unit of SDL's window coordinates.
    [[nodiscard]] float get_pixel_ratio() const;
    /// Returns the scale factor for text and controls: LUME_SCALE if set, otherwise derived from the display's density.
    [[nodiscard]] float get_ui_scale() const;
    [[nodiscard]] bool is_visible() const;

    void set_title(const std::string& title);
    [[nodiscard]] bool is_full_screen() const;
    void set_full_screen(bool is_enabled);

private:
    std::shared_ptr<SDL_Window> window_;
    gpu::Instance instance_;
    gpu::Handle<VkSurfaceKHR> surface_;
    gpu::Device device_;
    gpu::CommandList commands_;
    gpu::Swapchain swapchain_;
};

}  // namespace lume::ui
