#pragma once

#include <cstddef>

#include "analysis/shapetime/labeling/labeling_problem.h"
#include "analysis/shapetime/linear_ramp.h"

namespace lume::shapetime {

/// A "colour step" is in sRGB codes, summed over the channels.
struct FragmentOptions {
    /// A fragment that is surrounded by others can be evaluated only after they are removed.
    int iteration_count = 2;
    /// Regions smaller than the image area divided by this are evaluated.
    std::size_t max_area_divisor = 25;

    /// Layers are sampled `min_probe_distance_px` + height / `probe_distance_divisor` pixels from a seam.
    int min_probe_distance_px = 2;
    int probe_distance_divisor = 300;
    /// The cost per pixel of an invisible seam.
    float seam_length_cost = 0.05F;
    /// The visibility of a seam, from the colour steps between its two layers, summed over its two sides.
    LinearRamp seam_visibility{20, 160};
    /// Fine texture, such as water, masks a seam. The part of the colour step along the seam that exceeds
    /// `texture_threshold` is multiplied by `texture_masking_weight` and subtracted from the step between the layers.
    float texture_threshold = 10;
    float texture_masking_weight = 6;
    /// The strength of an occlusion boundary, from the colour step across it within one layer.
    LinearRamp occlusion_contrast{10, 40};

    /// Accurately measured surfaces can intersect with no occlusion boundary, as an ear does with a cheek. Their unary
    /// costs get this additional weight, times the three confidences below.
    float intersection_weight = 7;
    /// From the larger sigma of the two surfaces, in pixels.
    LinearRamp intersection_sigma{1.5F, 0.7F};
    /// From their disparity difference minus LabelingScales::tie_px, in pixels.
    LinearRamp intersection_separation{0.1F, 0.5F};
    /// Falls from 1 to 0 as that difference grows between these multiples of LabelingScales::occlusion_step_px.
    float intersection_near_steps = 3;
    float intersection_far_steps = 6;

    /// The depth term's weight is `depth_weight` + `depth_weight_per_area` * the region's fraction of the image, since
    /// a large region is unlikely to be an error.
    float depth_weight = 1.5F;
    float depth_weight_per_area = 100;
};

/// Relabels each small subject region R as a whole, with the label l, its own or a neighbour's, that minimises
///
///     E(l) = sum over the seam pixels of R of (seam_length_cost + visibility * (1 - occlusion boundary strength))
///          + weight / sqrt(|R|) * sum over the pixels k of R of (U_k(l) - U_k(current label)) / max_front_cost.
///
/// The Markov field treats each pixel's depth as independent evidence, but a stereo mismatch or a mask defect is a
/// single error regardless of its area. Dividing by sqrt(|R|) makes the depth term grow with the region's width, as
/// seams do.
void remove_fragments(scene::LayerAssignment& labels, const LabelingProblem& problem, const FragmentOptions& options);

}  // namespace lume::shapetime
