#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "engine/core/error.h"

namespace lume::gpu {

/// VK_ERROR_DEVICE_LOST: the driver reset the device. Every object created on it must be recreated.
class DeviceLost : public Error {
public:
    DeviceLost() : Error("the graphics device was lost; restart the program, and update the driver if this recurs") {}
};

/// Throws DeviceLost or Error if `result` is a Vulkan error code. `operation` completes the phrase "cannot ...".
void check_result(VkResult result, const char* operation);

/// Owns a Vulkan object. Ownership is shared, so that a command list can keep the objects that it references alive.
template <typename RawHandle>
using Handle = std::shared_ptr<std::remove_pointer_t<RawHandle>>;

/// Creates an object with a vkCreate* or vkAllocate* function, and returns a Handle that calls `destroy_function`.
template <typename Parent, typename CreateInfo, typename RawHandle>
[[nodiscard]] Handle<RawHandle> create_handle(Parent parent,
                                              VkResult (*create_function)(Parent, const CreateInfo*,
                                                                          const VkAllocationCallbacks*, RawHandle*),
                                              void (*destroy_function)(Parent, RawHandle, const VkAllocationCallbacks*),
                                              const std::type_identity_t<CreateInfo>& create_info) {
    RawHandle raw_handle{};
    check_result(create_function(parent, &create_info, nullptr, &raw_handle), "create a Vulkan object");
    return {raw_handle, [parent, destroy_function](RawHandle object) { destroy_function(parent, object, nullptr); }};
}

/// Runs Vulkan's two-call enumeration: `function(args..., &count, nullptr)`, then `function(args..., &count, items)`.
template <typename Item, typename Function, typename... Args>
[[nodiscard]] std::vector<Item> enumerate_items(Function function, Args... args) {
    std::uint32_t count = 0;
    function(args..., &count, nullptr);
    std::vector<Item> items(count);
    function(args..., &count, items.data());
    items.resize(count);
    return items;
}

}  // namespace lume::gpu
