#include "analysis/shapetime/segmentation/depth_repair.h"

#include <algorithm>
#include <cmath>

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/pull_push.h"
#include "engine/core/parallel.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {
namespace {

/// Returns `disparity` with its low-confidence pixels interpolated, or unchanged if `confidence` sums to less than 1.
Image<float> interpolate_uncertain_disparities(const Image<float>& disparity, const Image<float>& confidence) {
    return cv::sum(analysis::as_mat(confidence))[0] >= 1 ? fill_by_pull_push(disparity, confidence) : disparity;
}

/// Returns a confidence from 0 to 1, which is 0 outside the subject. `always_subject` marks the pixels that are subject
/// in every layer; there the plate shows the subject too, so the separation from it is not tested.
Image<float> compute_depth_confidence(const analysis::DisparityMap& depth, const Mask& mask, const Mask& always_subject,
                                      const analysis::DisparityMap& plate, DepthRepairOptions options) {
    const Size size = mask.size();
    const Image<float> reduced =
        analysis::resize_image(depth.disparity, scale_size(size, options.pit_detection_scale), cv::INTER_NEAREST);
    const Image<float> closed = analysis::resize_image(
        analysis::apply_morphology(reduced, cv::MORPH_CLOSE, 1 + reduced.height() / options.pit_radius_divisor), size,
        cv::INTER_NEAREST);
    const float min_pit_depth_px = static_cast<float>(size.width) / options.pit_depth_divisor;
    Image<float> confidence(size);
    for (std::size_t i = 0; i < size.area(); ++i) {
        if (mask[i] != scene::ShapeLayer::kSubjectAlpha) continue;
        const float sigma = depth.sigma[i];
        const float separation =
            (depth.disparity[i] - plate.disparity[i]) / (sigma + options.separation_sigma_offset_px);
        const bool is_in_pit = closed[i] - depth.disparity[i] > min_pit_depth_px;
        confidence[i] = (always_subject[i] != 0 ? 1 : options.separation_confidence(separation)) *
                        (is_in_pit ? options.pit_confidence(sigma) : options.subject_confidence(sigma));
    }
    return confidence;
}

void repair_layer_depth(analysis::DisparityMap& depth, const Mask& mask, const Image<float>& confidence,
                        const analysis::DisparityMap& plate, DepthRepairOptions options) {
    const Image<float> interpolated = interpolate_uncertain_disparities(depth.disparity, confidence);
    for (std::size_t i = 0; i < mask.size().area(); ++i) {
        if (mask[i] == scene::ShapeLayer::kSubjectAlpha) {
            depth.disparity[i] = interpolated[i];
            if (depth.sigma[i] < kUnmeasuredSigma) {
                depth.sigma[i] = std::min(depth.sigma[i], options.max_repaired_sigma_px) +
                                 (1 - confidence[i]) * options.interpolation_sigma_px;
            }
        } else if (std::max(plate.sigma[i], depth.sigma[i]) < kUnmeasuredSigma / 2) {
            depth.disparity[i] = plate.disparity[i];
            depth.sigma[i] = plate.sigma[i];
        }
    }
}

/// Moves the subject's disparities toward a smooth surface, each within its uncertainty. Stereo matching gives
/// textureless areas a staircase of disparities, which the seam between two crossing surfaces would otherwise follow.
void smooth_subject_depth(analysis::DisparityMap& depth, const Mask& mask, DepthRepairOptions options) {
    const Size size = mask.size();
    const Size reduced_size = scale_size(size, std::min(1.0, options.smoothing_width_px / size.width));
    const Image<float> reduced = analysis::downsample_image(depth.disparity, reduced_size);
    Image<float> smoothed(reduced_size);
    const float step_px = static_cast<float>(size.width) / options.smoothing_step_divisor;
    cv::bilateralFilter(analysis::as_mat(reduced), analysis::as_mat(smoothed), options.smoothing_diameter_px, step_px,
                        options.smoothing_spatial_sigma_px);
    smoothed = analysis::resize_image(smoothed, size, cv::INTER_LINEAR);
    const LinearRamp same_surface(step_px, step_px / 2);
    for (std::size_t i = 0; i < size.area(); ++i) {
        if (mask[i] != scene::ShapeLayer::kSubjectAlpha) continue;
        const float difference = smoothed[i] - depth.disparity[i];
        const float max_change = options.max_smoothing_sigmas * depth.sigma[i];
        depth.disparity[i] += std::clamp(difference, -max_change, max_change) * same_surface(std::abs(difference));
    }
}

}  // namespace

void repair_depths(std::span<RgbdFrame> frames, std::span<const Mask> masks, const analysis::DisparityMap& plate,
                   const DepthRepairOptions& options) {
    Mask always_subject(masks[0].size(), 255);
    for (const Mask& mask : masks)
        analysis::as_mat(always_subject) &= analysis::as_mat(mask) == scene::ShapeLayer::kSubjectAlpha;
    const analysis::DisparityMap filled_plate{
        interpolate_uncertain_disparities(plate.disparity, map_pixels(plate.sigma, options.plate_confidence)),
        plate.sigma};
    parallel_for(static_cast<int>(frames.size()), [&](int i) {
        analysis::DisparityMap& depth = frames[i].depth;
        const Image<float> confidence = compute_depth_confidence(depth, masks[i], always_subject, plate, options);
        repair_layer_depth(depth, masks[i], confidence, filled_plate, options);
        smooth_subject_depth(depth, masks[i], options);
    });
}

}  // namespace lume::shapetime
