#pragma once

#include "analysis/stereo/matching/coarse_prior.h"
#include "analysis/stereo/matching/raw_matching.h"
#include "analysis/stereo/matching/subpixel_refinement.h"
#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

/// A second minimisation, whose only data term is a prior at the consistent matches. It removes speckles, and fills
/// each hole from the surface that has its colour.
struct DisparityFillOptions {
    /// The prior's penalty is `base_penalty` + `margin_weight` * uniqueness margin, in cost units.
    double base_penalty = 4;
    float margin_weight = 0.1F;
    /// A consistent match keeps its raw subpixel value if the filled disparity is within this distance.
    float keep_raw_tolerance_px = 0.75F;
    /// The side of the final median filter: 3 or 5.
    int median_side_px = 5;
};

/// The standard deviation of a pixel's disparity is modelled as
///
///     base_sigma_px + ambiguity_weight * (a + g) + inconsistency_weight * (u^2 + m^2),
///
/// where a = (cost + `cost_offset`) / (uniqueness margin + 1), g is the local disparity range, u is the local fraction
/// of inconsistent pixels, and m is the distance from the raw disparity. On pairs with ground truth, about 70% of the
/// errors are within one sigma.
struct DisparitySigmaOptions {
    float base_sigma_px = 0.05F;
    /// Pixels of sigma per unit of a or g.
    float ambiguity_weight = 0.1F;
    /// Pixels of sigma per unit of u^2 or m^2.
    float inconsistency_weight = 2;
    /// In cost units.
    int cost_offset = 4;
    /// The radius of the box filter on the cost and the uniqueness margin.
    int ambiguity_radius_px = 1;
    /// The window radius and the upper limit of g.
    int range_radius_px = 2;
    float max_range_px = 10;
    /// The window radius of u.
    int inconsistency_radius_px = 3;
    /// The upper limit of m.
    float max_correction_px = 1;
};

struct DenseMatchingOptions {
    RawMatchingOptions raw;
    CoarsePriorOptions coarse_prior;
    DisparityFillOptions fill;
    SubpixelOptions subpixel;
    DisparitySigmaOptions sigma;
};

/// Returns dense subpixel disparity and its uncertainty (Freeman & Zhang 2002, section 3), for the left eye or, if
/// `both_eyes`, for both. Pixels that fail the left-right check are filled from their colour region and get a large
/// sigma. `regularisation`, from 0 to 1, strengthens the coarse prior.
[[nodiscard]] analysis::Stereo<analysis::DisparityMap> compute_dense_disparity(const RectifiedPair& pair,
                                                                               DisparityRange range,
                                                                               float regularisation, bool both_eyes,
                                                                               StereoMatcher& matcher,
                                                                               const DenseMatchingOptions& options);

}  // namespace lume::stereo
