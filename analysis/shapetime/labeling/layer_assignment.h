#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "analysis/shapetime/labeling/seam_refinement.h"
#include "analysis/shapetime/mrf/pairwise_costs.h"
#include "engine/core/progress.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

/// The "disparity spread" is the median disparity range of the subjects at pixels where they overlap.
struct LayerAssignmentOptions {
    /// The stride, in pixels, at which the disparity spread is sampled.
    std::size_t spread_sample_stride = 61;
    /// LabelingScales::tie_px as a fraction of the disparity spread.
    float tie_spread_fraction = 0.04F;
    /// LabelingScales::occlusion_step_px as a fraction of the disparity spread, and its lower bound in pixels.
    float occlusion_spread_fraction = 0.06F;
    float min_occlusion_step_px = 1;

    /// Truncates -log P(nearest), since a stereo mismatch lies far outside the Gaussian error model.
    float max_front_cost_nats = 4;
    /// The unary cost per nat is this divided by the square root of the pixel count, within the two bounds below.
    /// Unary costs grow with area and pairwise costs with length, so a larger image needs a smaller weight.
    float cost_per_nat_scale = 5500;
    float min_cost_per_nat = 3;
    float max_cost_per_nat = 12;
    /// A subject pixel with no measured depth costs this much more than the worst measured one.
    float unmeasured_cost_margin = 8;
    /// The unary cost of a layer that shows background where another layer shows its subject.
    std::uint8_t background_cost = 90;

    PairwiseCostOptions pairwise{.flat_cost = 140, .edge_cost = 24, .interior_cost = 70, .boundary_radius_px = 2};
    int iteration_count = 4;

    SeamOptions seams;
    /// Regions smaller than `min_region_area_px`, or than the image area divided by `min_region_area_divisor`, are
    /// removed.
    int min_region_area_px = 32;
    std::size_t min_region_area_divisor = 8000;
};

/// Returns the layer assignment of `view` for each ShapeOrder (Freeman & Zhang 2002, equation 2). It minimises
///
///     E(t) = sum over pixels k of U_k(t_k) + sum over 4-neighbours j, k with t_j != t_k of min(V_jk(t_j), V_jk(t_k))
///
/// by belief propagation, and then refines the seams. U_k(t) is the truncated -log probability that layer t is the
/// nearest (or the farthest) at pixel k. V_jk(t) is low at the colour edges of layer t that lie near its subject's
/// outline or near a depth discontinuity.
///
/// Only the layers whose subject covers a pixel compete for it. Where there is none, U is the layers' background rank.
/// Unmeasured depth never wins against measured depth. If `arrangement` hides every layer, all are used.
/// Throws Cancelled.
[[nodiscard]] std::array<scene::LayerAssignment, 2> assign_layers(const scene::ShapeScene& scene,
                                                                  const scene::ShapeView& view,
                                                                  const settings::LayerArrangement& arrangement,
                                                                  const Progress& progress,
                                                                  const LayerAssignmentOptions& options = {});

}  // namespace lume::shapetime
