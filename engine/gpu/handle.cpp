#include "engine/gpu/handle.h"

namespace lume::gpu {

void check_result(VkResult result, const char* operation) {
    if (result >= VK_SUCCESS) return;
    if (result == VK_ERROR_DEVICE_LOST) throw DeviceLost();
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        throw Error("not enough graphics memory to {}; try a smaller size", operation);
    }
    throw Error("cannot {} (Vulkan error {})", operation, static_cast<int>(result));
}

}  // namespace lume::gpu
