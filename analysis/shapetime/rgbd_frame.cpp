#include "analysis/shapetime/rgbd_frame.h"

#include <cmath>

#include "engine/core/vectorised.h"

namespace lume::shapetime {

LUME_VECTORISED void compute_squared_colour_distances(const ColourPlanes& a, const ColourPlanes& b, int y,
                                                      std::span<float> distances) {
    const std::array rows_a{&a[0](0, y), &a[1](0, y), &a[2](0, y)};
    const std::array rows_b{&b[0](0, y), &b[1](0, y), &b[2](0, y)};
    const auto square_difference = [&](int channel, std::size_t x) {
        const auto difference = static_cast<std::int16_t>(rows_a[channel][x] - rows_b[channel][x]);
        return static_cast<std::uint16_t>(difference * difference);
    };
    for (std::size_t x = 0; x < distances.size(); ++x) {
        distances[x] = static_cast<float>(square_difference(0, x) + square_difference(1, x) + square_difference(2, x));
    }
}

LUME_VECTORISED void compute_depth_scores(const analysis::DisparityMap& a, const analysis::DisparityMap& b, int y,
                                          std::span<float> scores) {
    // In squared pixels. Bounds the score where both sigmas are near 0.
    constexpr float kVarianceEpsilon = 0.05F;
    const std::array disparity{&a.disparity(0, y), &b.disparity(0, y)};
    const std::array sigma{&a.sigma(0, y), &b.sigma(0, y)};
    for (std::size_t x = 0; x < scores.size(); ++x) {
        const float difference = disparity[0][x] - disparity[1][x];
        scores[x] = difference * std::abs(difference) /
                    (sigma[0][x] * sigma[0][x] + sigma[1][x] * sigma[1][x] + kVarianceEpsilon);
    }
}

}  // namespace lume::shapetime
