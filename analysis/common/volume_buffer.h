#pragma once

#include <cstddef>
#include <memory>

namespace lume::analysis {

/// Reusable, uninitialised storage for a cost volume. It uses huge pages where the system has them, because the page
/// faults of small pages take longer than one pass over the volume.
class VolumeBuffer {
public:
    /// Returns storage for `cell_count` cells, aligned for any SIMD vector. Growing discards the contents.
    template <typename Cell>
    [[nodiscard]] Cell* reserve(std::size_t cell_count) {
        return reinterpret_cast<Cell*>(reserve_bytes(cell_count * sizeof(Cell)));
    }

private:
    struct Deleter {
        void operator()(std::byte* block) const;
    };

    std::byte* reserve_bytes(std::size_t byte_count);

    std::unique_ptr<std::byte, Deleter> block_;
    std::size_t capacity_bytes_ = 0;
};

}  // namespace lume::analysis
