#pragma once

#include "analysis/shapetime/segmentation/background_model.h"
#include "analysis/shapetime/segmentation/binary_segmentation.h"

namespace lume::shapetime {

/// A "colour distance" is the RGB distance from the plate divided by the square root of the colour tolerance. A "depth
/// score" is the result of compute_depth_scores() against the plate. Evidence is in unary cost units.
struct BackgroundComparisonOptions {
    /// Bounds on the gain by which a change of illumination may scale the plate's colour.
    float min_shadow_gain = 0.3F;
    float max_shadow_gain = 3;
    /// Shade has its own tint, so the tolerance grows by this fraction of the squared change in colour.
    float shadow_tint_tolerance = 0.02F;
    /// The probability of a shadow, from the squared residual of the scaled plate colour divided by its tolerance.
    LinearRamp shadow{1.5F, 0.5F};

    /// The probabilities that the colour is the plate's, and that it has changed, from the colour distance.
    LinearRamp same_colour{1.1F, 0.5F};
    LinearRamp changed_colour{1, 2.5F};
    /// The probabilities that the surface is nearer than the plate, and that it is not, from the depth score.
    LinearRamp nearer{3, 16};
    LinearRamp same_depth{4, 1};
    /// The confidence in equal depths from sigma in pixels: in general, and in a shadow.
    LinearRamp depth_confidence{2.5F, 0.7F};
    LinearRamp shadow_depth_confidence{4, 1.5F};

    /// Evidence for the subject from a nearer surface.
    float nearer_evidence = 16;
    /// The fraction by which the plate's colour reduces `nearer_evidence`. Stereo matching spreads a foreground
    /// disparity onto the adjacent background, which keeps its colour.
    float same_colour_discount = 0.55F;
    /// Evidence for the subject from a changed colour.
    float changed_colour_evidence = 12;
    /// The multiple of `changed_colour_evidence` that is subtracted in a shadow that is not nearer.
    float shadow_discount = 1.5F;
    /// Evidence for the background from the plate's colour, from its depth, from a shadow at its depth, and a priori.
    float same_colour_evidence = 8;
    float same_depth_evidence = 4;
    float shadow_evidence = 8;
    float prior_evidence = 1;

    /// BackgroundComparison::in_front is set above both this depth score and this colour distance.
    float in_front_depth_score = 6;
    float in_front_colour_distance = 1;

    /// The background rank of a pixel that equals the plate, and the most by which a colour change alters it.
    float neutral_rank = 64;
    float max_rank_change = 24;
    /// The fraction of `max_rank_change` from the colour distance.
    LinearRamp rank_change{0.8F, 12.8F};
};

/// The per-pixel differences between one layer and the background plate.
struct BackgroundComparison {
    /// Evidence for the subject from colour and depth, encoded as by encode_evidence().
    Mask evidence;
    /// The colour distance, scaled so that 16 is the tolerance.
    Mask colour_distance;
    /// The ShapeLayer alpha to use if the pixel is classified as background.
    Mask background_rank;
    /// 255 where the pixel is clearly nearer than the plate and differs in colour, else 0.
    Mask in_front;
};

[[nodiscard]] BackgroundComparison compare_with_background(const RgbdFrame& frame, const BackgroundModel& background,
                                                           const BackgroundComparisonOptions& options);

}  // namespace lume::shapetime
