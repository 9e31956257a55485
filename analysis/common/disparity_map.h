#pragma once

#include "engine/core/image.h"

namespace lume::analysis {

/// A Gaussian estimate of disparity at every pixel. Both planes are finite and in pixels. Disparity grows toward the
/// camera.
struct DisparityMap {
    /// The mean.
    Image<float> disparity;
    /// The standard deviation.
    Image<float> sigma;
};

}  // namespace lume::analysis
