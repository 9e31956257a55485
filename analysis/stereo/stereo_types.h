#pragma once

#include <cstdint>

#include "analysis/common/disparity_map.h"
#include "analysis/common/eye.h"
#include "engine/core/image.h"

namespace lume::stereo {

using StereoPair = analysis::Stereo<Image<Rgb8>>;

/// A pair whose epipolar lines are its rows.
struct RectifiedPair {
    StereoPair images;
    /// 255 where the pixel lies inside the source image, 0 in the corners that rectification leaves empty.
    analysis::Stereo<Image<std::uint8_t>> valid_masks;
};

/// A closed interval in pixels. x_right = x_left - disparity, so the nearest surface has the largest disparity.
/// A level is an integer disparity counted from `min`.
struct DisparityRange {
    int min = 0;
    int max = 0;

    [[nodiscard]] int level_count() const { return max - min + 1; }
};

}  // namespace lume::stereo
