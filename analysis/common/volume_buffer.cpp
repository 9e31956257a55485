#include "analysis/common/volume_buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace lume::analysis {

void VolumeBuffer::Deleter::operator()(std::byte* block) const {
    std::free(block);
}

std::byte* VolumeBuffer::reserve_bytes(std::size_t byte_count) {
    constexpr std::size_t kHugePageBytes = 2 << 20;
    if (byte_count > capacity_bytes_) {
        block_.reset();
        capacity_bytes_ = 0;
        const std::size_t rounded_byte_count = (byte_count + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
        block_.reset(static_cast<std::byte*>(std::aligned_alloc(kHugePageBytes, rounded_byte_count)));
        if (!block_) throw std::bad_alloc();
        capacity_bytes_ = rounded_byte_count;
#ifdef MADV_HUGEPAGE
        madvise(block_.get(), rounded_byte_count, MADV_HUGEPAGE);
#endif
    }
    return block_.get();
}

}  // namespace lume::analysis
