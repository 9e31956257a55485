#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

struct DepthCameraOptions {
    /// The disparity assigned to the median depth. At this scale, depth camera noise is similar to stereo noise.
    float median_disparity_px = 40;
    /// The largest disparity, as a multiple of `median_disparity_px`.
    float max_disparity_ratio = 25;
    /// The stride, in pixels, at which the median depth is sampled.
    std::size_t sample_stride = 13;
    /// Depth cameras blur and displace outlines by a few pixels, so sigma = `base_sigma_px` + min(`edge_sigma_weight` *
    /// local disparity range, `max_edge_sigma_px`).
    float base_sigma_px = 0.2F;
    float edge_sigma_weight = 0.25F;
    float max_edge_sigma_px = 10;
    /// The radius of the local range is 1 + the image width divided by this.
    int edge_radius_divisor = 400;
};

/// Converts depth images, in any one unit, to the disparities of a nominal stereo rig. Zero, negative, NaN and infinite
/// depths are unmeasured: those pixels get kUnmeasuredSigma and a disparity interpolated from their neighbourhood.
/// Throws Error if no pixel is measured.
[[nodiscard]] std::vector<analysis::DisparityMap> convert_depths_to_disparities(std::span<const Image<float>> depths,
                                                                                const DepthCameraOptions& options);

}  // namespace lume::shapetime
