#pragma once

#include <cstddef>
#include <span>

#include "analysis/stereo/rectification/corner_matches.h"
#include "analysis/stereo/rectification/stereo_rig.h"

namespace lume::stereo {

struct RigEstimationOptions {
    /// Images with a shorter side are rejected.
    int min_side_px = 64;
    /// A rig needs at least this many inliers,
    std::size_t min_inlier_count = 16;
    /// and at least this fraction of the matches.
    double min_inlier_fraction = 0.125;
    /// A match whose points are closer than this has zero disparity.
    float zero_disparity_px = 0.2F;
    /// The eyes are the same view if at least this percentage of the matches has zero disparity.
    std::size_t same_view_percent = 98;
    /// The parallel rig, which avoids the blur of resampling, is kept if it has this percentage of the fitted rig's
    /// inlier count,
    std::size_t min_parallel_inlier_percent = 98;
    /// and its vertical error exceeds the fitted rig's by at most this.
    float max_parallel_excess_error_px = 0.05F;
    CornerMatchOptions corners;
    RigFitOptions fit;
};

/// Matches corners in `pairs` and returns the rig that explains them, which is the parallel rig if `is_rectified`.
/// Throws Error if the images are too small, are the same view, or have too few inliers.
[[nodiscard]] StereoRig estimate_rig(std::span<const StereoPair> pairs, bool is_rectified,
                                     const RigEstimationOptions& options);

}  // namespace lume::stereo
