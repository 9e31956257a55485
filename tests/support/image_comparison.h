#pragma once

#include <cstdlib>
#include <limits>

#include "engine/core/image.h"

namespace lume::test {

/// Returns the mean absolute difference over all 8-bit channel values, or infinity if the sizes differ.
[[nodiscard]] inline double compute_mean_difference(const Image<Rgb8>& a, const Image<Rgb8>& b) {
    if (a.size() != b.size()) return std::numeric_limits<double>::infinity();
    double sum = 0;
    for (std::size_t i = 0; i < a.size().area(); ++i) {
        for (int c = 0; c < 3; ++c) sum += std::abs(a[i][c] - b[i][c]);
    }
    return sum / static_cast<double>(3 * a.size().area());
}

}  // namespace lume::test
