#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "engine/gpu/handle.h"

namespace lume::gpu {

/// A Vulkan 1.1 instance. If the environment variable LUME_VALIDATE is set, the validation layer is enabled, and any
/// warning or error from it aborts the program.
class Instance {
public:
    explicit Instance(std::span<const char* const> extensions = {});

    [[nodiscard]] VkInstance get() const { return instance_.get(); }

private:
    Handle<VkInstance> instance_;
    Handle<VkDebugUtilsMessengerEXT> messenger_;
};

/// A logical device with one graphics queue. It must outlive every object created on it.
/// The order of preference is discrete, integrated, other, software. If the environment variable LUME_DEVICE is set,
/// only devices whose name contains its value are considered.
class Device {
public:
    /// If `surface` is not null, only devices that can present to it are considered.
    explicit Device(Instance instance = Instance(), VkSurfaceKHR surface = VK_NULL_HANDLE);

    [[nodiscard]] VkDevice get() const { return device_.get(); }
    [[nodiscard]] VkInstance instance() const { return instance_.get(); }
    [[nodiscard]] VkPhysicalDevice physical_device() const { return physical_device_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] std::uint32_t queue_family_index() const { return queue_family_index_; }
    [[nodiscard]] std::string name() const { return properties_.deviceName; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    [[nodiscard]] bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    /// Returns the size of the largest device-local heap.
    [[nodiscard]] std::size_t get_memory_bytes() const;

    /// Allocates from a memory type that has `required_flags`, and also `preferred_flags` if such a type exists.
    [[nodiscard]] Handle<VkDeviceMemory> allocate_memory(const VkMemoryRequirements& requirements,
                                                         VkMemoryPropertyFlags required_flags,
                                                         VkMemoryPropertyFlags preferred_flags) const;

private:
    Instance instance_;
    VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{};
    VkPhysicalDeviceMemoryProperties memory_properties_{};
    std::uint32_t queue_family_index_ = 0;
    Handle<VkDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace lume::gpu
