#include "engine/gpu/texture.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/gpu/device.h"

namespace lume::gpu {

Handle<VkImageView> create_image_view(const Device& device, VkImage image, VkFormat format, int layer_count) {
    return create_handle(device.get(), vkCreateImageView, vkDestroyImageView,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                          .image = image,
                          .viewType = layer_count > 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                          .format = format,
                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}});
}

Texture allocate_texture(const Device& device, Size size, VkFormat format, int layer_count) {
    const auto make_size_error = [&] {
        return Error("a {}x{} texture exceeds the limits of {}; try a smaller size", size.width, size.height,
                     device.name());
    };
    if (std::cmp_greater(std::max(size.width, size.height), device.limits().maxImageDimension2D))
        throw make_size_error();

    VkFormatProperties format_properties;
    vkGetPhysicalDeviceFormatProperties(device.physical_device(), format, &format_properties);
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if ((format_properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) != 0) {
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    Texture texture{size, format, layer_count, std::make_shared<Texture::Storage>()};
    Texture::Storage& storage = *texture.storage;
    storage.image =
        create_handle(device.get(), vkCreateImage, vkDestroyImage,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                       .imageType = VK_IMAGE_TYPE_2D,
                       .format = format,
                       .extent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1},
                       .mipLevels = 1,
                       .arrayLayers = static_cast<std::uint32_t>(std::max(layer_count, 1)),
                       .samples = VK_SAMPLE_COUNT_1_BIT,
                       .usage = usage});
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device.get(), texture.image(), &requirements);
    // Some drivers create images that they cannot back with memory, or report an overflowed size for them.
    if (requirements.size > device.get_memory_bytes() / 2 || requirements.size < size.area()) throw make_size_error();
    storage.memory = device.allocate_memory(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_result(vkBindImageMemory(device.get(), texture.image(), storage.memory.get(), 0), "bind texture memory");
    storage.view = create_image_view(device, texture.image(), format, layer_count);
    return texture;
}

}  // namespace lume::gpu
