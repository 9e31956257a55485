#pragma once

#include <cstddef>
#include <cstdint>

namespace lume::analysis {

// Dynamic programming processes one image line (a row or a column) per SIMD lane. A cost volume is therefore stored as
// strips of lines, one cache line wide, and square tiles are transposed to switch between rows and columns.

inline constexpr int kStripBytes = 64;

/// The number of lines in a strip, which is also the side of a tile.
template <typename Cell>
inline constexpr int kLinesPerStrip = kStripBytes / sizeof(Cell);

/// Returns the number of strips that cover `line_count` lines.
template <typename Cell>
[[nodiscard]] constexpr int count_strips(int line_count) {
    return (line_count + kLinesPerStrip<Cell> - 1) / kLinesPerStrip<Cell>;
}

/// Transposes one tile from `source` to `target`. Strides are in cells.
void transpose_tile(const std::uint8_t* source, std::size_t source_stride, std::uint8_t* target,
                    std::size_t target_stride);
void transpose_tile(const std::int16_t* source, std::size_t source_stride, std::int16_t* target,
                    std::size_t target_stride);

}  // namespace lume::analysis
