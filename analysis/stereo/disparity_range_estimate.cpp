#include "analysis/stereo/disparity_range_estimate.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::stereo {
namespace {

/// A smooth connected component of confident matches.
struct MatchedSurface {
    float min_disparity = FLT_MAX;
    float max_disparity = -FLT_MAX;
    float area_fraction = 0;
};

struct PairStatistics {
    EyeOrderVotes votes;
    std::vector<MatchedSurface> surfaces;
    float consistent_fraction = 0;
};

std::vector<MatchedSurface> find_surfaces(const RawDisparity& raw, const Image<std::uint8_t>& consistency_mask,
                                          const DisparityRangeOptions& options) {
    const Image<float> local_range = analysis::apply_morphology(raw.disparity, cv::MORPH_GRADIENT, 1);
    const cv::Mat surface_mask = analysis::as_mat(consistency_mask) &
                                 (analysis::as_mat(local_range) < options.max_surface_range_px) &
                                 (analysis::as_mat(raw.uniqueness_margin) >= options.min_surface_margin);
    cv::Mat labels;
    std::vector<MatchedSurface> surfaces(cv::connectedComponents(surface_mask, labels, 4));
    const std::size_t pixel_count = consistency_mask.size().area();
    for (std::size_t i = 0; i < pixel_count; ++i) {
        MatchedSurface& surface = surfaces[labels.ptr<int>()[i]];
        surface = {std::min(surface.min_disparity, raw.disparity[i]), std::max(surface.max_disparity, raw.disparity[i]),
                   surface.area_fraction + 1 / static_cast<float>(pixel_count)};
    }
    // Label 0 is everything outside the mask.
    surfaces.erase(surfaces.begin());
    return surfaces;
}

/// Returns the range to search in images of `width`. It has at most kMaxDisparityLevels levels.
DisparityRange compute_search_range(const std::vector<float>& corner_disparities, int width,
                                    const DisparityRangeOptions& options) {
    constexpr float kMaxHalfRange = (kMaxDisparityLevels - 3) / 2.0F;
    const float margin =
        std::min(static_cast<float>(width) / options.search_margin_divisor, options.max_search_margin_px);
    const float median = math::compute_quantile(corner_disparities, 0.5);
    return {cvFloor(std::max(math::compute_quantile(corner_disparities, options.search_low_quantile) - margin,
                             median - kMaxHalfRange)),
            cvFloor(std::min(math::compute_quantile(corner_disparities, options.search_high_quantile) + margin,
                             median + kMaxHalfRange))};
}

}  // namespace

DisparityRangeEstimate estimate_disparity_range(std::span<const StereoPair> pairs, const StereoRig& rig,
                                                std::span<StereoMatcher> matchers,
                                                const RectifierOptions& rectifier_options,
                                                const RawMatchingOptions& matching_options,
                                                const DisparityRangeOptions& options) {
    const Size size = pairs[0][analysis::kLeft].size();
    const float scale = std::min(1.0F, std::sqrt(options.pixel_count / static_cast<float>(size.area())));
    const Rectifier rectifier(rig.warps, size, scale, rectifier_options);
    const std::vector<float> corner_disparities = math::transform_to_vector(rig.inliers, [&](const PointMatch& match) {
        return rectifier.to_rectified_disparity(rig.warps[analysis::kLeft].to_plane(match[analysis::kLeft]).x -
                                                rig.warps[analysis::kRight].to_plane(match[analysis::kRight]).x);
    });
    const DisparityRange search_range = compute_search_range(corner_disparities, rectifier.size().width, options);

    std::vector<PairStatistics> statistics(pairs.size());
    parallel_for_with_workers(
        static_cast<int>(pairs.size()), static_cast<int>(matchers.size()), [&](int i, int worker) {
            const RectifiedPair pair = rectifier.rectify_pair(pairs[i]);
            const RawPairDisparity raw =
                compute_raw_disparities(pair, search_range, 0, matchers[worker], matching_options);
            statistics[i] = {
                collect_eye_order_votes(pair.images, raw, options.eye_order),
                find_surfaces(raw.eyes[analysis::kLeft], raw.consistency_masks[analysis::kLeft], options),
                static_cast<float>(cv::mean(analysis::as_mat(raw.consistency_masks[analysis::kLeft]))[0]) / 255};
        });
    DisparityRangeEstimate estimate;
    EyeOrderVotes votes;
    for (const PairStatistics& pair : statistics) {
        votes += pair.votes;
        estimate.consistent_fraction += pair.consistent_fraction / static_cast<float>(pairs.size());
    }
    estimate.eye_order_score = compute_eye_order_score(votes, rig.inliers, options.eye_order);

    // With swapped eyes, the minimum disparity is the near end.
    const bool is_swapped = estimate.eye_order_score < 0;
    const float min_end_area = is_swapped ? options.min_near_area_fraction : options.min_far_area_fraction;
    const float max_end_area = is_swapped ? options.min_far_area_fraction : options.min_near_area_fraction;
    float min_disparity = math::compute_quantile(corner_disparities, options.result_low_quantile);
    float max_disparity = math::compute_quantile(corner_disparities, options.result_high_quantile);
    for (const PairStatistics& pair : statistics) {
        for (const MatchedSurface& surface : pair.surfaces) {
            if (surface.area_fraction > min_end_area) min_disparity = std::min(min_disparity, surface.min_disparity);
            if (surface.area_fraction > max_end_area) max_disparity = std::max(max_disparity, surface.max_disparity);
        }
    }
    const float margin = options.result_margin_px + (max_disparity - min_disparity) * options.result_margin_fraction;
    estimate.min_plane_disparity = rectifier.to_plane_disparity(min_disparity - margin);
    estimate.max_plane_disparity = rectifier.to_plane_disparity(max_disparity + margin);
    return estimate;
}

}  // namespace lume::stereo
