#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "analysis/stereo/matching/descriptors.h"

namespace lume::stereo {

// The SIMD kernels of semi-global matching (SGM; Hirschmüller 2008). Each processes one position along a strip of
// lines, for a band of consecutive disparity levels. Costs are saturating bytes, in one unit that all options share.

/// Levels are stored in bytes.
inline constexpr int kMaxDisparityLevels = 255;

/// The costs at one position, indexed by level within the band.
using LevelCosts = std::span<LaneBytes>;
using ConstLevelCosts = std::span<const LaneBytes>;

/// The matching cost is 4 * census + 2 * gradient + colour. Each distance is truncated early, because the size of a
/// mismatch carries no information.
struct MatchingCostOptions {
    /// The limit of the census's Hamming distance, in bits.
    int max_census_distance = 5;
    /// The limit of the absolute difference of ColumnDescriptor::gradient.
    int max_gradient_distance = 5;
    /// The limit of |dR| / 2 + |dG| + |dB| / 2, in 8-bit steps.
    int max_colour_distance = 6;
    /// The cost where either pixel is invalid or outside the image. It is close to the maximum cost; otherwise noisy
    /// pixels would prefer a match outside the image.
    int invalid_cost = 32;
};

/// The cost of a disparity change between neighbouring pixels.
struct SgmPenalties {
    /// P1, for a change of one level. P2 is its upper limit.
    int step = 22;
    /// P2, for a larger change, where the colour is uniform. It falls by 6 per 8-bit step of contrast.
    int jump = 100;
    /// The lower limit of P2, which applies across strong edges.
    int jump_at_edge = 5;
};

/// A prior on each line's level. Levels from `min_level` to `max_level` are free, the two adjacent levels cost half of
/// `penalty`, and all others cost `penalty`.
struct LanePrior {
    LaneBytes min_level;
    LaneBytes max_level;
    LaneBytes penalty;
};

/// The state of cost aggregation in one direction along a strip of lines.
struct SgmPath {
    SgmPath(const SgmPenalties& path_penalties, int band_first_level, int band_level_count)
        : penalties(path_penalties) {
        set_band(band_first_level, band_level_count);
    }

    /// Sets the levels that the kernels receive from the next position on. All other levels get the maximum cost.
    void set_band(int band_first_level, int band_level_count) {
        if (band_first_level == first_level && band_level_count == level_count) return;
        first_level = band_first_level;
        level_count = band_level_count;
        LaneBytes max_cost{};
        max_cost.fill(255);
        std::ranges::fill(std::span(costs).first(first_level + 1), max_cost);
        std::ranges::fill(std::span(costs).subspan(first_level + level_count + 1), max_cost);
    }

    /// The aggregated cost of each level at the previous position, with a sentinel at each end.
    std::array<LaneBytes, kMaxDisparityLevels + 2> costs{};
    /// The minimum of `costs`.
    LaneBytes min_cost{};
    SgmPenalties penalties;
    int first_level = 0;
    int level_count = 0;
};

/// The winner-takes-all result of each line.
struct BestLevels {
    /// Counted from the band's first level.
    LaneBytes level;
    LaneBytes cost;
    /// The costs at `level` - 1 and `level` + 1, or 255 outside the band.
    LaneBytes cost_below;
    LaneBytes cost_above;
    /// The minimum cost more than one level away.
    LaneBytes second_best_cost;
};

/// Sets `costs[i]` to the cost of matching `reference` with `candidates[first_x + i * sign]`.
void compute_matching_costs(const ColumnDescriptor& reference, std::span<const ColumnDescriptor> candidates,
                            int first_x, int sign, const MatchingCostOptions& options, LevelCosts costs);

/// Adds the penalties of `prior` to `costs` if `accumulate` is true, and otherwise overwrites `costs` with them.
void apply_prior_costs(const LanePrior& prior, int first_level, bool accumulate, LevelCosts costs);

/// Advances `path` by one position and writes its aggregated costs to `forward_costs`. `contrast` holds each line's
/// colour difference from the previous position.
void aggregate_forward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs, LevelCosts forward_costs);

/// Advances `path` in the opposite direction, and sets `beliefs` to `costs` plus a quarter of the message from each
/// direction. `beliefs` may alias `forward_costs`.
void aggregate_backward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs,
                        ConstLevelCosts forward_costs, LevelCosts beliefs);

void find_best_levels(ConstLevelCosts beliefs, BestLevels& best);

}  // namespace lume::stereo
