#include "engine/gpu/device.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <print>
#include <string_view>
#include <utility>
#include <vector>

namespace lume::gpu {
namespace {

Error make_no_device_error() {
    return Error(
        "no Vulkan device was found; install your graphics card's Vulkan driver, or mesa-vulkan-drivers, which "
        "includes a software renderer");
}

VkBool32 abort_on_validation_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                     VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                     const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    std::println(stderr, "Vulkan validation: {}", data->pMessage);
    std::abort();
}

Handle<VkDebugUtilsMessengerEXT> create_debug_messenger(VkInstance instance) {
    return create_handle(instance,
                         reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
                             vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT")),
                         reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
                             vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT")),
                         {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                          .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                          .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                         VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                          .pfnUserCallback = abort_on_validation_message});
}

bool has_extension(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

/// Higher is preferred.
int rank_device_type(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
            return 3;
        case VK_PHYSICAL_DEVICE_TYPE_CPU:
            return 1;
        default:
            return 2;
    }
}

/// Returns the first queue family that supports graphics and, if `surface` is not null, presentation to it.
std::optional<std::uint32_t> find_graphics_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
    const auto families = enumerate_items<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (std::uint32_t i = 0; i < families.size(); ++i) {
        VkBool32 supports_present = VK_TRUE;
        if (surface != VK_NULL_HANDLE) vkGetPhysicalDeviceSurfaceSupportKHR(device, i, surface, &supports_present);
        if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && supports_present == VK_TRUE) return i;
    }
    return std::nullopt;
}

}  // namespace

Instance::Instance(std::span<const char* const> extensions) {
    const bool is_validation_enabled = std::getenv("LUME_VALIDATE") != nullptr;
    std::vector<const char*> enabled_extensions(extensions.begin(), extensions.end());
    if (is_validation_enabled) enabled_extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    // Without this extension, the loader omits drivers that are layered on another API, such as MoltenVK.
    const bool has_portability_enumeration =
        has_extension(enumerate_items<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
                      VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (has_portability_enumeration) enabled_extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    const char* const validation_layer = "VK_LAYER_KHRONOS_validation";
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "Chronolume",
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags =
            has_portability_enumeration ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0U,
        .pApplicationInfo = &application,
        .enabledLayerCount = is_validation_enabled ? 1U : 0U,
        .ppEnabledLayerNames = &validation_layer,
        .enabledExtensionCount = static_cast<std::uint32_t>(enabled_extensions.size()),
        .ppEnabledExtensionNames = enabled_extensions.data()};
    VkInstance raw_handle{};
    const VkResult result = vkCreateInstance(&info, nullptr, &raw_handle);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) throw Error("LUME_VALIDATE needs vulkan-validationlayers; install it");
    if (result != VK_SUCCESS) throw make_no_device_error();
    instance_ = {raw_handle, [](VkInstance instance) { vkDestroyInstance(instance, nullptr); }};
    if (is_validation_enabled) messenger_ = create_debug_messenger(raw_handle);
}

Device::Device(Instance instance, VkSurfaceKHR surface) : instance_(std::move(instance)) {
    const char* const name_filter = std::getenv("LUME_DEVICE");
    for (VkPhysicalDevice candidate : enumerate_items<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get())) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        const auto family_index = find_graphics_queue_family(candidate, surface);
        if (!family_index || properties.apiVersion < VK_API_VERSION_1_1) continue;
        if (name_filter != nullptr && !std::string_view(properties.deviceName).contains(name_filter)) continue;
        if (physical_device_ != VK_NULL_HANDLE &&
            rank_device_type(properties.deviceType) <= rank_device_type(properties_.deviceType))
            continue;
        physical_device_ = candidate;
        properties_ = properties;
        queue_family_index_ = *family_index;
    }
    if (physical_device_ == VK_NULL_HANDLE) {
        throw name_filter != nullptr ? Error("no Vulkan device has \"{}\" in its name; change LUME_DEVICE", name_filter)
                                     : make_no_device_error();
    }
    vkGetPhysicalDeviceMemoryProperties(physical_device_, &memory_properties_);

    const float priority = 1;
    std::vector<const char*> enabled_extensions;
    if (surface != VK_NULL_HANDLE) enabled_extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    // The specification requires this extension to be enabled on any device that supports it.
    const char* const portability_subset = "VK_KHR_portability_subset";
    if (has_extension(
            enumerate_items<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_device_, nullptr),
            portability_subset))
        enabled_extensions.push_back(portability_subset);
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = queue_family_index_,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(enabled_extensions.size()),
                                  .ppEnabledExtensionNames = enabled_extensions.data()};
    VkDevice raw_handle{};
    check_result(vkCreateDevice(physical_device_, &info, nullptr, &raw_handle), "create the Vulkan device");
    device_ = {raw_handle, [](VkDevice device) { vkDestroyDevice(device, nullptr); }};
    vkGetDeviceQueue(raw_handle, queue_family_index_, 0, &queue_);
}

std::size_t Device::get_memory_bytes() const {
    std::size_t max_heap_bytes = 0;
    for (const VkMemoryHeap& heap : std::span(memory_properties_.memoryHeaps, memory_properties_.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
            max_heap_bytes = std::max<std::size_t>(max_heap_bytes, heap.size);
    }
    return max_heap_bytes;
}

Handle<VkDeviceMemory> Device::allocate_memory(const VkMemoryRequirements& requirements,
                                               VkMemoryPropertyFlags required_flags,
                                               VkMemoryPropertyFlags preferred_flags) const {
    for (const VkMemoryPropertyFlags flags : {required_flags | preferred_flags, required_flags}) {
        for (std::uint32_t i = 0; i < memory_properties_.memoryTypeCount; ++i) {
            if ((requirements.memoryTypeBits >> i & 1U) == 0) continue;
            if ((memory_properties_.memoryTypes[i].propertyFlags & flags) != flags) continue;
            return create_handle(get(), vkAllocateMemory, vkFreeMemory,
                                 {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = requirements.size,
                                  .memoryTypeIndex = i});
        }
    }
    throw Error("{} has no memory type with property flags {:#x}; choose another device with LUME_DEVICE", name(),
                required_flags);
}

}  // namespace lume::gpu
