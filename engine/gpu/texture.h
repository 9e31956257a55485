#pragma once

#include <memory>

#include "engine/core/image.h"
#include "engine/gpu/handle.h"

namespace lume::gpu {

class Device;

/// A reference-counted 2D image or image array in device memory. CommandList::create_texture creates one.
/// Between commands its layout is VK_IMAGE_LAYOUT_GENERAL.
struct Texture {
    struct Storage {
        Handle<VkDeviceMemory> memory;
        Handle<VkImage> image;
        Handle<VkImageView> view;
        /// Created when the texture is first used as a render target.
        Handle<VkFramebuffer> framebuffer;
    };

    Size size;
    VkFormat format = VK_FORMAT_UNDEFINED;
    /// 0 for a `sampler2D`; otherwise the layer count of a `sampler2DArray`.
    int layer_count = 0;
    std::shared_ptr<Storage> storage;

    explicit operator bool() const { return storage != nullptr; }
    [[nodiscard]] VkImage image() const { return storage->image.get(); }
};

/// Returns a texture in VK_IMAGE_LAYOUT_UNDEFINED. Throws Error if `size` exceeds the device's limits or the texture
/// needs more than half of its memory.
[[nodiscard]] Texture allocate_texture(const Device& device, Size size, VkFormat format, int layer_count);

/// Returns a colour view of all layers of `image`: an array view if `layer_count` > 0, otherwise a 2D view.
[[nodiscard]] Handle<VkImageView> create_image_view(const Device& device, VkImage image, VkFormat format,
                                                    int layer_count);

}  // namespace lume::gpu
