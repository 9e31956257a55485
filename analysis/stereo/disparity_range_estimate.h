#pragma once

#include <span>

#include "analysis/stereo/eye_order.h"
#include "analysis/stereo/matching/raw_matching.h"
#include "analysis/stereo/rectification/rectifier.h"
#include "analysis/stereo/rectification/stereo_rig.h"

namespace lume::stereo {

/// Pixels are those of the downsampled images.
struct DisparityRangeOptions {
    /// Images are downsampled to about this many pixels.
    float pixel_count = 40000;
    /// The search covers these quantiles of the corner disparities,
    double search_low_quantile = 0.05;
    double search_high_quantile = 0.95;
    /// extended at each end by the image width over `search_margin_divisor`, up to `max_search_margin_px`.
    float search_margin_divisor = 6;
    float max_search_margin_px = 60;
    /// A surface is a connected component of consistent pixels whose 3x3 disparity range is below this,
    double max_surface_range_px = 2.5;
    /// and whose uniqueness margin is at least this, in cost units.
    int min_surface_margin = 4;
    /// The result covers these quantiles of the corner disparities.
    double result_low_quantile = 0.1;
    double result_high_quantile = 0.9;
    /// A surface extends the result if it covers more than this fraction of the image. The near limit is lower, because
    /// a small near surface may be a hand, while a small far one is a mismatch.
    float min_near_area_fraction = 0.0015F;
    float min_far_area_fraction = 0.006F;
    /// The result is extended at each end by `result_margin_px` plus `result_margin_fraction` of its width.
    float result_margin_px = 1;
    float result_margin_fraction = 0.0625F;
    EyeOrderOptions eye_order;
};

struct DisparityRangeEstimate {
    /// The limits of x_left - x_right on the rig's rectified plane.
    float min_plane_disparity = 0;
    float max_plane_disparity = 0;
    /// The fraction of left pixels that pass the left-right check.
    float consistent_fraction = 0;
    /// See compute_eye_order_score().
    float eye_order_score = 0;
};

/// Matches downsampled copies of `pairs` densely over a wide range, because corners alone would miss a smooth hand near
/// the cameras. It uses one worker per element of `matchers`.
[[nodiscard]] DisparityRangeEstimate estimate_disparity_range(std::span<const StereoPair> pairs, const StereoRig& rig,
                                                              std::span<StereoMatcher> matchers,
                                                              const RectifierOptions& rectifier_options,
                                                              const RawMatchingOptions& matching_options,
                                                              const DisparityRangeOptions& options);

}  // namespace lume::stereo
