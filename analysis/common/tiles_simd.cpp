#include "analysis/common/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/common/tiles_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lume::analysis::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128

template <typename Cell>
HWY_INLINE void transpose_cells(const Cell* source, std::size_t source_stride, Cell* target,
                                std::size_t target_stride) {
    for (int y = 0; y < kLinesPerStrip<Cell>; ++y) {
        for (int x = 0; x < kLinesPerStrip<Cell>; ++x) target[x * target_stride + y] = source[y * source_stride + x];
    }
}

#else

/// Interleave instructions work within blocks of 128 bits.
constexpr int kBlockBytes = 16;

/// Loads a vector whose blocks lie `stride` cells apart in memory.
template <typename Tag, typename Cell>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Cell* first, std::size_t stride) {
    constexpr std::size_t kBlockCount = hn::MaxLanes(Tag()) * sizeof(Cell) / kBlockBytes;
    if constexpr (kBlockCount == 1) {
        return hn::LoadU(tag, first);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, first + kBlockCount / 2 * stride, stride),
                           load_blocks(half, first, stride));
    }
}

/// Loads single blocks and stores whole vectors, because `target` is often not in the cache.
template <typename Cell>
HWY_INLINE void transpose_cells(const Cell* source, std::size_t source_stride, Cell* target,
                                std::size_t target_stride) {
    constexpr int kSide = kLinesPerStrip<Cell>;
    constexpr int kBlockCells = kBlockBytes / sizeof(Cell);
    const hn::CappedTag<Cell, kSide> tag;
    constexpr int kLaneCount = hn::MaxLanes(tag);
    for (int left = 0; left < kSide; left += kBlockCells) {
        // Callers continue with the next tiles in memory, in more rows than the hardware prefetcher tracks.
        for (int y = left; y < left + kBlockCells; ++y) {
            __builtin_prefetch(source + y * source_stride + kSide);
            __builtin_prefetch(target + y * target_stride + 2 * kSide, 1);
        }
        for (int top = 0; top < kSide; top += kLaneCount) {
            hn::Vec<decltype(tag)> rows[kBlockCells];
            hn::Vec<decltype(tag)> shuffled[kBlockCells];
#pragma GCC unroll 16
            for (int i = 0; i < kBlockCells; ++i)
                rows[i] = load_blocks(tag, source + (top + i) * source_stride + left, kBlockCells * source_stride);
            // log2(n) perfect shuffles of n rows transpose each 128-bit block of them.
#pragma GCC unroll 4
            for (int shuffle = 1; shuffle < kBlockCells; shuffle *= 2) {
#pragma GCC unroll 8
                for (int i = 0; i < kBlockCells / 2; ++i) {
                    shuffled[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kBlockCells / 2]);
                    shuffled[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kBlockCells / 2]);
                }
#pragma GCC unroll 16
                for (int i = 0; i < kBlockCells; ++i) rows[i] = shuffled[i];
            }
#pragma GCC unroll 16
            for (int i = 0; i < kBlockCells; ++i) hn::StoreU(rows[i], tag, target + (left + i) * target_stride + top);
        }
    }
}

#endif

void transpose_uint8_tile(const std::uint8_t* source, std::size_t source_stride, std::uint8_t* target,
                          std::size_t target_stride) {
    transpose_cells(source, source_stride, target, target_stride);
}

void transpose_int16_tile(const std::int16_t* source, std::size_t source_stride, std::int16_t* target,
                          std::size_t target_stride) {
    transpose_cells(source, source_stride, target, target_stride);
}

}  // namespace lume::analysis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::analysis {

HWY_EXPORT(transpose_uint8_tile);
HWY_EXPORT(transpose_int16_tile);

void transpose_tile(const std::uint8_t* source, std::size_t source_stride, std::uint8_t* target,
                    std::size_t target_stride) {
    HWY_DYNAMIC_DISPATCH(transpose_uint8_tile)(source, source_stride, target, target_stride);
}

void transpose_tile(const std::int16_t* source, std::size_t source_stride, std::int16_t* target,
                    std::size_t target_stride) {
    HWY_DYNAMIC_DISPATCH(transpose_int16_tile)(source, source_stride, target, target_stride);
}

}  // namespace lume::analysis
#endif
