#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/shapetime/segmentation/appearance_model.h"

namespace lume::shapetime {

/// A "depth score" is the result of compute_depth_scores().
struct BackgroundOptions {
    /// Layers are compared in pairs, so at most this many, evenly spaced in time, are sampled.
    std::size_t max_sample_count = 16;

    /// Noise is measured on about this many rows, in runs of `noise_run_length_px`, between successive samples.
    int noise_row_count = 32;
    int noise_run_length_px = 16;
    /// The quantile of the runs' variances that is taken as noise; it is low so as to exclude motion.
    double noise_quantile = 0.3;
    /// Bounds on the noise variance, in squared codes.
    float min_noise_variance = 2;
    float max_noise_variance = 30;

    /// Colour tolerance = `tolerance_noise_weight` * noise variance + `tolerance_offset` + `tolerance_edge_weight` *
    /// squared edge contrast, in squared codes.
    float tolerance_noise_weight = 20;
    float tolerance_offset = 40;
    float tolerance_edge_weight = 0.1F;

    /// Colour similarity from the squared colour distance divided by the tolerance.
    LinearRamp colour_similarity{2, 0.5F};
    /// Depth similarity from the magnitude of the depth score.
    LinearRamp depth_similarity{25, 9};
    /// The probability that one sample occludes another, from the depth score.
    LinearRamp occlusion{2, 12};
    /// The fraction by which equal colours reduce that probability.
    float same_colour_discount = 0.7F;
    /// The weight of an occlusion when neither sample has support. It falls to 0 as the nearer one gains support.
    float unsupported_occlusion_weight = 0.7F;

    /// A sample's cost = `base_cost` + `occlusion_cost` * occlusion - `first_support_bonus` * min(support, 1) -
    /// `full_support_bonus` * support / sample count. It must stay within 0 to 255.
    float base_cost = 80;
    float occlusion_cost = 170;
    float first_support_bonus = 30;
    float full_support_bonus = 50;
    /// The radius of the box filter on the costs.
    int cost_filter_radius_px = 3;

    /// refine_background() keeps the costs where the plate's colour has subject log odds below this.
    float min_refinement_log_odds = -1;
    /// It adds up to `appearance_cost` for a subject colour, and subtracts as much for a background colour.
    float appearance_cost = 90;
    /// The fraction of `appearance_cost` from the magnitude of the colour log odds.
    LinearRamp appearance_confidence{1, 4};
};

/// The scene without its subject, to the extent that any layer shows it.
struct BackgroundModel {
    /// The clean plate: background colour and disparity.
    RgbdFrame plate;
    /// The soft count of other samples that agree with the sample selected for the plate.
    Image<float> support;
    /// The squared colour distance, in squared codes, that noise and camera shake explain.
    Image<float> colour_tolerance;
    /// The standard deviation of one colour channel, in codes.
    float noise_sigma = 0;
    /// For each sampled layer, the cost of selecting it for the plate.
    std::vector<Mask> sample_costs;
};

/// Selects the farthest surface at each pixel, preferring one on which several layers agree, and averages those layers.
[[nodiscard]] BackgroundModel estimate_background(std::span<const RgbdFrame> frames, const BackgroundOptions& options);

/// Repeats the selection with a penalty on the colours that `appearance` attributes to the subject.
void refine_background(std::span<const RgbdFrame> frames, const AppearanceModel& appearance,
                       BackgroundModel& background, const BackgroundOptions& options);

}  // namespace lume::shapetime
