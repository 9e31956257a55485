#pragma once

#include "analysis/shapetime/fragments.h"
#include "analysis/shapetime/labeling/labeling_problem.h"

namespace lume::shapetime {

struct SeamOptions {
    /// Intersections are smoothed only if LabelingScales::tie_px is at least this. Subjects that are closer together
    /// intersect along their fine relief, which is not noise.
    float min_tie_px = 0.5F;
    /// Labels are blurred at this image height, with a Gaussian of `smoothing_sigma_px` in those pixels.
    double smoothing_height_px = 120;
    double smoothing_sigma_px = 3;
    /// A pixel takes the blurred label if the two disparities differ by less than this many LabelingScales::tie_px.
    float max_tie_multiple = 1.2F;

    FragmentOptions fragments;

    /// The radius of the majority filter.
    int majority_radius_px = 2;
    /// A neighbouring label must lead by more than this many pixels, so that thin lines are preserved.
    int majority_margin = 2;
};

/// Post-processes the `labels` of belief propagation in three steps:
/// 1. Where two surfaces intersect at a shallow angle, noise and texture make their seam ragged. Where their
///    disparities are tied, it is moved onto a smooth curve.
/// 2. remove_fragments() relabels small regions that result from a single error.
/// 3. A majority filter along the seams removes the staircases and corners that a 4-connected grid produces.
void refine_seams(scene::LayerAssignment& labels, const LabelingProblem& problem, const SeamOptions& options);

}  // namespace lume::shapetime
