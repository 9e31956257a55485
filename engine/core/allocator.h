#pragma once

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace lume {

/// Makes glibc's allocator retain freed memory, for a process that runs one job and exits. By default it unmaps each
/// freed image, and the page faults of the next allocation take longer than most filters.
inline void configure_allocator_retention() {
#ifdef __GLIBC__
    constexpr int kMmapThresholdBytes = 32 << 20;
    constexpr int kTrimThresholdBytes = 256 << 20;
    mallopt(M_MMAP_THRESHOLD, kMmapThresholdBytes);
    mallopt(M_TRIM_THRESHOLD, kTrimThresholdBytes);
#endif
}

}  // namespace lume
