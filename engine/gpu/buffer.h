#pragma once

#include <cstddef>
#include <span>

#include "engine/gpu/device.h"

namespace lume::gpu {

/// A persistently mapped, host-coherent buffer, usable for transfers in both directions and for uniforms.
struct HostBuffer {
    Handle<VkDeviceMemory> memory;
    Handle<VkBuffer> buffer;
    std::span<std::byte> mapped_bytes;
};

/// Prefers host-cached memory, which makes read-back fast.
[[nodiscard]] HostBuffer allocate_host_buffer(const Device& device, std::size_t byte_count);

}  // namespace lume::gpu
