#pragma once

#include <span>
#include <vector>

#include "analysis/shapetime/exposure.h"
#include "analysis/shapetime/linear_ramp.h"
#include "engine/core/image.h"

namespace lume::shapetime {

/// The "distance" between two frames is the soft count of their changed pixels.
struct PoseSelectionOptions {
    /// Thumbnails are already averaged, so they are compared pixel by pixel.
    ExposureOptions exposure{.block_size_px = 1};
    /// The weight of a changed pixel, from its colour step in codes summed over the channels. It saturates, so that the
    /// distance does not depend on the subject's contrast.
    LinearRamp changed_pixel{20, 60};
    /// A fade or a covered lens changes nearly every pixel, but is not a pose. A frame is such an outlier if its median
    /// distance from `reference_frame_count` evenly spaced frames exceeds both `outlier_median_ratio` times the median
    /// of that statistic and `outlier_area_fraction` of the image.
    int reference_frame_count = 5;
    float outlier_median_ratio = 2;
    float outlier_area_fraction = 0.5F;
    /// A frame is a duplicate if its distance from the selected frames is at most the largest one divided by this.
    float duplicate_distance_divisor = 10;
};

/// Returns the ascending indices of up to `max_count` mutually most distant frames, by farthest-point sampling. Returns
/// fewer if the rest are duplicates. `thumbnails` has one image for every frame.
[[nodiscard]] std::vector<int> select_distinct_poses(std::span<const Image<Rgb8>> thumbnails, int max_count,
                                                     const PoseSelectionOptions& options = {});

}  // namespace lume::shapetime
