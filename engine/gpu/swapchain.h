#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/gpu/command_list.h"

namespace lume::gpu {

/// The presentable images of a window surface. The format is always UNORM, never SRGB, because the shaders write
/// sRGB-encoded values themselves.
class Swapchain {
public:
    Swapchain(CommandList& commands, VkSurfaceKHR surface);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    [[nodiscard]] VkFormat format() const { return surface_format_.format; }

    /// Acquires the next image, first recreating the swapchain if it is out of date or `window_size` (pixels) changed.
    /// Returns nullopt while the surface has zero area.
    [[nodiscard]] std::optional<Texture> acquire_image(Size window_size);
    /// Submits the command list, waits for it, and presents the acquired image.
    void present();

private:
    void recreate(Size window_size);

    CommandList& commands_;
    VkSurfaceKHR surface_;
    VkSurfaceFormatKHR surface_format_{};
    Handle<VkSwapchainKHR> swapchain_;
    std::vector<Texture> images_;
    Handle<VkSemaphore> acquire_semaphore_;
    /// One for each image; signalled when rendering to it is complete.
    std::vector<Handle<VkSemaphore>> render_semaphores_;
    /// The window size for which swapchain_ was created.
    Size window_size_;
    bool is_out_of_date_ = true;
    std::uint32_t image_index_ = 0;
};

}  // namespace lume::gpu
