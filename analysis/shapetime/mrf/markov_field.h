#pragma once

#include <cstdint>
#include <vector>

#include "analysis/common/volume_buffer.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

/// The cost of ending one label's region at each pixel boundary.
struct PairwiseCosts {
    /// Between a pixel and its left neighbour.
    Image<std::uint8_t> horizontal;
    /// Between a pixel and its upper neighbour.
    Image<std::uint8_t> vertical;
};

/// A Markov random field on a 4-connected grid: the negative logarithm of equation 2 of Freeman & Zhang 2002,
///
///     E(t) = sum over pixels k of U_k(t_k) + sum over neighbours j, k with t_j != t_k of min(V_jk(t_j), V_jk(t_k)).
///
/// The minimum of the two labels' costs corresponds to the paper's maximum of their edge strengths.
struct MarkovField {
    /// U, indexed by label. There are at most settings::kMaxShapeLayerCount labels.
    std::vector<Image<std::uint8_t>> unary_costs;
    /// V, indexed by label.
    std::vector<PairwiseCosts> pairwise_costs;
};

/// Returns labels that approximately minimise the energy of `field`, by belief propagation. The result is exact for a
/// single row or column.
///
/// The paper runs twenty iterations of message passing between all neighbours and maximises the marginals. This uses
/// min-sum messages, which estimate the most probable labelling itself. Each iteration sweeps all rows and then all
/// columns, so evidence crosses the image in one iteration. The form of V makes a message linear in the label count.
[[nodiscard]] scene::LayerAssignment propagate_beliefs(const MarkovField& field, int iteration_count,
                                                       analysis::VolumeBuffer& memory);

}  // namespace lume::shapetime
