#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "analysis/common/disparity_map.h"

namespace lume::shapetime {

/// The disparity sigma, in pixels, that marks a pixel which a depth camera could not measure.
inline constexpr float kUnmeasuredSigma = 1000;
/// The number of values of an 8-bit sample.
inline constexpr int kByteValueCount = 256;

using Mask = Image<std::uint8_t>;
/// Red, green and blue in separate planes, so that row loops vectorise.
using ColourPlanes = std::array<Image<std::uint8_t>, 3>;

/// The colour and disparity of one layer during analysis.
struct RgbdFrame {
    /// sRGB codes, matched to the common exposure of all layers.
    ColourPlanes colour;
    analysis::DisparityMap depth;

    [[nodiscard]] Size size() const { return colour[0].size(); }
};

/// Writes the squared Euclidean RGB distance between `a` and `b`, in squared codes, for each pixel of row `y`.
void compute_squared_colour_distances(const ColourPlanes& a, const ColourPlanes& b, int y, std::span<float> distances);

/// Writes the depth score z |z| for each pixel of row `y`, where z is the disparity of `a` minus that of `b`, in
/// standard deviations. The score is positive where `a` is nearer.
void compute_depth_scores(const analysis::DisparityMap& a, const analysis::DisparityMap& b, int y,
                          std::span<float> scores);

}  // namespace lume::shapetime
