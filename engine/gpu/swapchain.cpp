#include "engine/gpu/swapchain.h"

#include <algorithm>
#include <memory>

namespace lume::gpu {
namespace {

Handle<VkSemaphore> create_semaphore(const Device& device) {
    return create_handle(device.get(), vkCreateSemaphore, vkDestroySemaphore,
                         {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

VkSurfaceFormatKHR choose_surface_format(const Device& device, VkSurfaceKHR surface) {
    const auto supported_formats =
        enumerate_items<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical_device(), surface);
    for (const VkFormat preferred_format : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                            VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UNORM_PACK32}) {
        for (const VkSurfaceFormatKHR& format : supported_formats) {
            if (format.format == preferred_format && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return format;
        }
    }
    throw Error("the display supports no 24- or 30-bit sRGB surface format; change its colour depth");
}

}  // namespace

Swapchain::Swapchain(CommandList& commands, VkSurfaceKHR surface)
    : commands_(commands),
      surface_(surface),
      surface_format_(choose_surface_format(commands.device(), surface)),
      acquire_semaphore_(create_semaphore(commands.device())) {}

Swapchain::~Swapchain() {
    vkDeviceWaitIdle(commands_.device().get());
}

void Swapchain::recreate(Size window_size) {
    const Device& device = commands_.device();
    check_result(vkDeviceWaitIdle(device.get()), "wait for the device before recreating the swapchain");
    VkSurfaceCapabilitiesKHR capabilities;
    check_result(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical_device(), surface_, &capabilities),
                 "query the surface capabilities");
    VkExtent2D extent = capabilities.currentExtent;
    // This value means that the swapchain determines the size of the surface.
    if (extent.width == UINT32_MAX) {
        extent = {std::clamp<std::uint32_t>(window_size.width, capabilities.minImageExtent.width,
                                            capabilities.maxImageExtent.width),
                  std::clamp<std::uint32_t>(window_size.height, capabilities.minImageExtent.height,
                                            capabilities.maxImageExtent.height)};
    }
    images_.clear();
    render_semaphores_.clear();
    if (extent.width == 0 || extent.height == 0) return;

    const std::uint32_t alpha_modes = capabilities.supportedCompositeAlpha;
    swapchain_ =
        create_handle(device.get(), vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                      {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                       .surface = surface_,
                       .minImageCount = std::max(capabilities.minImageCount, 2U),
                       .imageFormat = surface_format_.format,
                       .imageColorSpace = surface_format_.colorSpace,
                       .imageExtent = extent,
                       .imageArrayLayers = 1,
                       .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                       .preTransform = capabilities.currentTransform,
                       // The lowest set bit, which is VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR if supported.
                       .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha_modes & (~alpha_modes + 1)),
                       .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                       .clipped = VK_TRUE,
                       .oldSwapchain = swapchain_.get()});
    for (VkImage image : enumerate_items<VkImage>(vkGetSwapchainImagesKHR, device.get(), swapchain_.get())) {
        // The swapchain owns the image, so the image handle is an aliasing pointer that retains the swapchain.
        const Texture::Storage storage{.image = {swapchain_, image},
                                       .view = create_image_view(device, image, format(), 0)};
        images_.push_back({.size = {static_cast<int>(extent.width), static_cast<int>(extent.height)},
                           .format = format(),
                           .storage = std::make_shared<Texture::Storage>(storage)});
        render_semaphores_.push_back(create_semaphore(device));
    }
    window_size_ = window_size;
    is_out_of_date_ = false;
}

std::optional<Texture> Swapchain::acquire_image(Size window_size) {
    for (int attempt = 0; attempt < 2; ++attempt) {
        if (is_out_of_date_ || window_size != window_size_) recreate(window_size);
        if (images_.empty()) break;
        const VkResult result = vkAcquireNextImageKHR(commands_.device().get(), swapchain_.get(), UINT64_MAX,
                                                      acquire_semaphore_.get(), VK_NULL_HANDLE, &image_index_);
        is_out_of_date_ = result != VK_SUCCESS;
        if (result == VK_ERROR_OUT_OF_DATE_KHR) continue;
        check_result(result, "acquire a swapchain image");
        commands_.transition_layout(images_[image_index_], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        return images_[image_index_];
    }
    return std::nullopt;
}

void Swapchain::present() {
    commands_.transition_layout(images_[image_index_], VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    VkSemaphore render_semaphore = render_semaphores_[image_index_].get();
    commands_.submit_and_wait(acquire_semaphore_.get(), render_semaphore);
    VkSwapchainKHR swapchain = swapchain_.get();
    const VkPresentInfoKHR info{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &render_semaphore, 1, &swapchain, &image_index_};
    const VkResult result = vkQueuePresentKHR(commands_.device().queue(), &info);
    is_out_of_date_ = is_out_of_date_ || result != VK_SUCCESS;
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check_result(result, "present a swapchain image");
}

}  // namespace lume::gpu
