#include "engine/gpu/buffer.h"

namespace lume::gpu {

HostBuffer allocate_host_buffer(const Device& device, std::size_t byte_count) {
    HostBuffer result;
    result.buffer = create_handle(device.get(), vkCreateBuffer, vkDestroyBuffer,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = byte_count,
                                   .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device.get(), result.buffer.get(), &requirements);
    result.memory =
        device.allocate_memory(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                               VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    check_result(vkBindBufferMemory(device.get(), result.buffer.get(), result.memory.get(), 0), "bind buffer memory");
    void* mapped = nullptr;
    check_result(vkMapMemory(device.get(), result.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "map buffer memory");
    result.mapped_bytes = {static_cast<std::byte*>(mapped), byte_count};
    return result;
}

}  // namespace lume::gpu
