#pragma once

#include <array>
#include <cstdint>

#include "engine/core/image.h"

namespace lume::timelapse {

/// One pixel's terms of a binary labelling energy on a 4-connected grid.
struct GridCutCosts {
    /// Indices of `boundary`. Opposite directions differ in the lowest bit.
    enum Direction : std::uint8_t { kLeft, kRight, kUp, kDown };

    /// The cost of background minus the cost of foreground.
    int unary = 0;
    /// The cost, at least 0, if this pixel is foreground and its neighbour in each direction is background. Ignored
    /// where the neighbour is outside the image.
    std::array<int, 4> boundary{};
};

/// Returns the labelling, 255 for foreground and 0 for background, that exactly minimises
///
///     E = sum over background p of unary(p) + sum over adjacent foreground p, background q of boundary(p, q).
///
/// Of several minima it returns the one with the largest foreground. Finds the minimum cut by FIFO push-relabel with
/// global relabelling (Goldberg & Tarjan 1988).
[[nodiscard]] Image<std::uint8_t> solve_grid_cut(const Image<GridCutCosts>& costs);

}  // namespace lume::timelapse
