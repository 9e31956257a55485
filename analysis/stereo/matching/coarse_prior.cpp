#include "analysis/stereo/matching/coarse_prior.h"

#include <algorithm>

#include "analysis/common/opencv_view.h"
#include "engine/math/statistics.h"

namespace lume::stereo {
namespace {

/// Returns the part of `range` that each strip of rows needs, in an image of `size`.
std::vector<DisparityRange> compute_bands(const Image<float>& coarse_disparity,
                                          const Image<std::uint8_t>& consistency_mask, Size size, DisparityRange range,
                                          const CoarsePriorOptions& options) {
    const Size coarse_size = coarse_disparity.size();
    const float fine_from_coarse = static_cast<float>(size.width) / static_cast<float>(coarse_size.width);
    const int margin_levels =
        options.band_margin_levels + static_cast<int>(options.band_margin_fraction * range.level_count());
    std::vector<DisparityRange> bands;
    for (int top = 0; top < size.height; top += kMatcherLanes) {
        const int begin_row = std::max(top * coarse_size.height / size.height - options.band_margin_rows, 0);
        const int end_row = std::min(
            (top + kMatcherLanes) * coarse_size.height / size.height + options.band_margin_rows, coarse_size.height);
        std::vector<float> disparities;
        for (int i = begin_row * coarse_size.width; i < end_row * coarse_size.width; ++i) {
            if (consistency_mask[i] != 0) disparities.push_back(fine_from_coarse * coarse_disparity[i]);
        }
        const int pixel_count = (end_row - begin_row) * coarse_size.width;
        const auto consistent_count = static_cast<double>(disparities.size());
        const bool is_reliable = consistent_count > options.band_min_consistent_fraction * pixel_count;
        const double outlier_fraction =
            options.band_outlier_count / (consistent_count + 2 * options.band_outlier_count);
        const auto compute_bound = [&](double fraction, int offset_levels) {
            return std::clamp(cvRound(math::compute_quantile(disparities, fraction)) + offset_levels, range.min,
                              range.max);
        };
        bands.push_back(is_reliable ? DisparityRange{compute_bound(outlier_fraction, -margin_levels),
                                                     compute_bound(1 - outlier_fraction, margin_levels)}
                                    : range);
    }
    return bands;
}

}  // namespace

CoarsePrior compute_coarse_prior(const RectifiedPair& pair, DisparityRange range, float regularisation,
                                 StereoMatcher& matcher, const RawMatchingOptions& matching_options,
                                 const CoarsePriorOptions& options) {
    const Size size = pair.images[analysis::kLeft].size();
    const Size coarse_size = scale_size(size, options.scale);
    const double fine_from_coarse = static_cast<double>(size.width) / coarse_size.width;
    RectifiedPair coarse_pair;
    for (const analysis::Eye eye : analysis::kEyes) {
        coarse_pair.images[eye] = analysis::downsample_image(pair.images[eye], coarse_size);
        coarse_pair.valid_masks[eye] = analysis::resize_image(pair.valid_masks[eye], coarse_size, cv::INTER_NEAREST);
    }
    const DisparityRange coarse_range{cvFloor(range.min / fine_from_coarse), cvCeil(range.max / fine_from_coarse)};
    const RawPairDisparity coarse =
        compute_raw_disparities(coarse_pair, coarse_range, regularisation, matcher, matching_options);

    CoarsePrior prior{compute_bands(coarse.eyes[analysis::kLeft].disparity, coarse.consistency_masks[analysis::kLeft],
                                    size, range, options)};
    const int penalty = cvRound(options.base_penalty + options.regularisation_penalty * regularisation);
    for (const analysis::Eye eye : analysis::kEyes) {
        const auto compute_level_bound = [&](int morphology, double offset_levels) {
            Image<std::uint8_t> levels(coarse_size);
            analysis::as_mat(
                analysis::apply_morphology(coarse.eyes[eye].disparity, morphology, options.interval_radius_px))
                .convertTo(analysis::as_mat(levels), CV_8U, fine_from_coarse, offset_levels - range.min);
            return resize_to_tiled_plane(levels, size);
        };
        Image<std::uint8_t> penalties(coarse_size);
        cv::bitwise_and(analysis::as_mat(coarse.consistency_masks[eye]), cv::Scalar(penalty),
                        analysis::as_mat(penalties));
        prior.eyes[eye] = {compute_level_bound(cv::MORPH_ERODE, -options.interval_margin_levels),
                           compute_level_bound(cv::MORPH_DILATE, options.interval_margin_levels),
                           resize_to_tiled_plane(penalties, size)};
    }
    return prior;
}

}  // namespace lume::stereo
