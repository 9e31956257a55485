#include "analysis/shapetime/segmentation/binary_segmentation.h"

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/mrf/label_regions.h"

namespace lume::shapetime {

Mask segment_subject(const Mask& evidence, const RgbdFrame& frame, analysis::VolumeBuffer& memory,
                     const SegmentationOptions& options) {
    Mask boundaries(frame.size());
    analysis::as_mat(boundaries) = (analysis::as_mat(analysis::apply_morphology(
                                        frame.depth.disparity, cv::MORPH_GRADIENT, 1)) > options.boundary_step_px) |
                                   (analysis::as_mat(frame.depth.sigma) > options.boundary_sigma_px);
    const PairwiseCosts pairwise_costs = compute_pairwise_costs(frame.colour, boundaries, options.pairwise);
    // Label 0 is background and label 1 is subject.
    const MarkovField field{.unary_costs = {evidence, Mask(evidence.size(), encode_evidence(0))},
                            .pairwise_costs = {pairwise_costs, pairwise_costs}};
    Mask mask = propagate_beliefs(field, options.iteration_count, memory);
    remove_small_regions(mask, static_cast<int>(mask.size().area() / options.min_region_area_divisor));
    analysis::as_mat(mask) *= 255;
    return mask;
}

Mask upsample_alpha(const Mask& alpha, const RgbdFrame& frame, analysis::VolumeBuffer& memory,
                    const SegmentationOptions& options) {
    Mask evidence(alpha.size());
    const double evidence_range = options.upsampling_subject_evidence - options.upsampling_background_evidence;
    cv::Mat(analysis::as_mat(alpha) == scene::ShapeLayer::kSubjectAlpha)
        .convertTo(analysis::as_mat(evidence), CV_8U, evidence_range / 255,
                   kNeutralEvidence + options.upsampling_background_evidence);
    Mask mask =
        segment_subject(analysis::resize_image(evidence, frame.size(), cv::INTER_LINEAR), frame, memory, options);
    Mask background_rank = analysis::resize_image(alpha, frame.size(), cv::INTER_NEAREST);
    analysis::as_mat(background_rank).setTo(0, analysis::as_mat(background_rank) == scene::ShapeLayer::kSubjectAlpha);
    analysis::as_mat(mask) |= analysis::as_mat(background_rank);
    return mask;
}

}  // namespace lume::shapetime
