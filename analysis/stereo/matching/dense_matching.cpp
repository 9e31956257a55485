#include "analysis/stereo/matching/dense_matching.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "analysis/common/opencv_view.h"
#include "engine/core/vectorised.h"

namespace lume::stereo {
namespace {

// Options are passed by value, so that the compiler knows that the loops' stores do not alias them.

LUME_VECTORISED Image<float> estimate_sigma(const Image<float>& disparity, const RawDisparity& raw,
                                            const Image<std::uint8_t>& consistency_mask,
                                            DisparitySigmaOptions options) {
    // The local disparity range is replaced in place by sigma.
    Image<float> sigma = analysis::apply_morphology(disparity, cv::MORPH_GRADIENT, options.range_radius_px);
    const Image<std::uint8_t> consistency =
        analysis::apply_box_filter(consistency_mask, options.inconsistency_radius_px);
    const Image<std::uint8_t> margin = analysis::apply_box_filter(raw.uniqueness_margin, options.ambiguity_radius_px);
    const Image<std::uint8_t> cost = analysis::apply_box_filter(raw.cost, options.ambiguity_radius_px);
    const float max_range_px = options.max_range_px;
    const float max_correction_px = options.max_correction_px;
    for (std::size_t i = 0, pixel_count = sigma.size().area(); i < pixel_count; ++i) {
        const float ambiguity = static_cast<float>(cost[i] + options.cost_offset) / static_cast<float>(margin[i] + 1);
        const float local_range = std::min(sigma[i], max_range_px);
        const float inconsistency = static_cast<float>(255 - consistency[i]) / 255;
        const float correction = std::min(std::abs(disparity[i] - raw.disparity[i]), max_correction_px);
        sigma[i] = options.base_sigma_px + options.ambiguity_weight * (ambiguity + local_range) +
                   options.inconsistency_weight * (inconsistency * inconsistency + correction * correction);
    }
    return sigma;
}

LUME_VECTORISED Image<float> fill_disparity(const ImageDescriptors& image, const RawDisparity& raw,
                                            const Image<std::uint8_t>& consistency_mask, const DisparitySearch& search,
                                            StereoMatcher& matcher, DisparityFillOptions options) {
    Image<std::uint8_t> levels(image.size);
    Image<std::uint8_t> penalties(image.size);
    analysis::as_mat(raw.disparity).convertTo(analysis::as_mat(levels), CV_8U, 1, -search.range.min);
    analysis::as_mat(raw.uniqueness_margin)
        .convertTo(analysis::as_mat(penalties), CV_8U, options.margin_weight, options.base_penalty);
    cv::bitwise_and(analysis::as_mat(penalties), analysis::as_mat(consistency_mask), analysis::as_mat(penalties));
    const Image<std::uint8_t> tiled_levels = resize_to_tiled_plane(levels, image.size);
    Image<float> disparity = matcher.regularise_prior(
        image, search, {tiled_levels, tiled_levels, resize_to_tiled_plane(penalties, image.size)});
    for (std::size_t i = 0, pixel_count = image.size.area(); i < pixel_count; ++i) {
        const float raw_value = raw.disparity[i];
        const bool is_close = std::abs(disparity[i] - raw_value) <= options.keep_raw_tolerance_px;
        disparity[i] = ((consistency_mask[i] != 0) & is_close) ? raw_value : disparity[i];
    }
    cv::medianBlur(analysis::as_mat(disparity), analysis::as_mat(disparity), options.median_side_px);
    return disparity;
}

}  // namespace

analysis::Stereo<analysis::DisparityMap> compute_dense_disparity(const RectifiedPair& pair, DisparityRange range,
                                                                 float regularisation, bool both_eyes,
                                                                 StereoMatcher& matcher,
                                                                 const DenseMatchingOptions& options) {
    const CoarsePrior prior =
        compute_coarse_prior(pair, range, regularisation, matcher, options.raw, options.coarse_prior);
    const DisparitySearch search{range, options.raw.cost, options.raw.penalties, prior.bands};
    const analysis::Stereo<ImageDescriptors> descriptors = compute_pair_descriptors(pair, options.raw.descriptors);
    const analysis::Stereo<RawDisparity> raw{
        matcher.match_eye(descriptors, analysis::kLeft, search, prior.eyes[analysis::kLeft]),
        matcher.match_eye(descriptors, analysis::kRight, search, prior.eyes[analysis::kRight])};
    analysis::Stereo<analysis::DisparityMap> maps;
    for (const analysis::Eye eye : std::span(analysis::kEyes).first(both_eyes ? 2 : 1)) {
        const Image<std::uint8_t> consistency_mask =
            check_left_right_consistency(pair, raw, eye, options.raw.consistency_tolerance_px);
        Image<float> disparity =
            fill_disparity(descriptors[eye], raw[eye], consistency_mask, search, matcher, options.fill);
        refine_disparity(disparity, pair.images, eye, consistency_mask, options.subpixel);
        maps[eye].sigma = estimate_sigma(disparity, raw[eye], consistency_mask, options.sigma);
        maps[eye].disparity = std::move(disparity);
    }
    return maps;
}

}  // namespace lume::stereo
