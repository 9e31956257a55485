#include "analysis/timelapse/sky/grid_cut.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>

namespace lume::test {
namespace {

using timelapse::GridCutCosts;

/// Bit i of `foreground_bits` is the label of pixel i.
int compute_cut_energy(const Image<GridCutCosts>& costs, unsigned foreground_bits) {
    const auto is_background = [&](int x, int y) {
        return x >= 0 && y >= 0 && x < costs.width() && y < costs.height() &&
               (foreground_bits >> (y * costs.width() + x) & 1U) == 0;
    };
    int energy = 0;
    for (int y = 0; y < costs.height(); ++y) {
        for (int x = 0; x < costs.width(); ++x) {
            const auto& [unary, boundary] = costs(x, y);
            if (is_background(x, y)) {
                energy += unary;
                continue;
            }
            if (is_background(x - 1, y)) energy += boundary[GridCutCosts::kLeft];
            if (is_background(x + 1, y)) energy += boundary[GridCutCosts::kRight];
            if (is_background(x, y - 1)) energy += boundary[GridCutCosts::kUp];
            if (is_background(x, y + 1)) energy += boundary[GridCutCosts::kDown];
        }
    }
    return energy;
}

TEST(GridCut, MatchesExhaustiveSearch) {
    for (unsigned seed = 0; seed < 90; ++seed) {
        std::mt19937 random(seed);
        const int width = std::array{1, 4, 12}[seed % 3];
        Image<GridCutCosts> costs({width, 12 / width});
        for (GridCutCosts& pixel : costs.pixels()) {
            pixel.unary = std::uniform_int_distribution(-9, 9)(random);
            for (int& cost : pixel.boundary) cost = std::uniform_int_distribution(0, 6)(random);
        }
        int min_energy = std::numeric_limits<int>::max();
        for (unsigned bits = 0; bits < 1U << costs.size().area(); ++bits)
            min_energy = std::min(min_energy, compute_cut_energy(costs, bits));

        const Image<std::uint8_t> labels = timelapse::solve_grid_cut(costs);
        unsigned foreground_bits = 0;
        for (unsigned pixel = 0; pixel < labels.size().area(); ++pixel)
            foreground_bits |= (labels[pixel] != 0 ? 1U : 0U) << pixel;
        EXPECT_EQ(compute_cut_energy(costs, foreground_bits), min_energy) << "seed " << seed;
    }
}

}  // namespace
}  // namespace lume::test
