#pragma once

#include "analysis/shapetime/mrf/markov_field.h"
#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// Costs are from 0 to 255.
struct PairwiseCostOptions {
    /// The cost of a label change between pixels of equal colour.
    float flat_cost = 0;
    /// The limit of the cost as the colour step grows.
    float edge_cost = 0;
    /// The colour step, in codes summed over the channels, at which the cost is halfway between the two.
    float half_edge_step = 20;
    /// The minimum cost away from geometric boundaries, where a colour edge is only surface texture.
    int interior_cost = 0;
    /// The distance from a boundary within which `interior_cost` does not apply.
    int boundary_radius_px = 0;
};

/// Returns contrast-sensitive costs for the colour step s between neighbours:
///
///     edge_cost + (flat_cost - edge_cost) / (1 + (s / half_edge_step)^2)
///
/// raised to `interior_cost` away from `boundaries` (255 on a boundary, else 0). The compatibility in Freeman & Zhang
/// 2002, section 3, is the edge strength itself, which forbids any label change in a flat region; these costs are
/// finite.
[[nodiscard]] PairwiseCosts compute_pairwise_costs(const ColourPlanes& colour, const Mask& boundaries,
                                                   const PairwiseCostOptions& options);

}  // namespace lume::shapetime
