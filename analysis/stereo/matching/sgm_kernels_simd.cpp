#include "analysis/stereo/matching/sgm_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/stereo/matching/sgm_kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lume::stereo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, kMatcherLanes>;
using ByteVector = hn::Vec<ByteTag>;

HWY_INLINE ByteVector broadcast(int value) {
    return hn::Set(ByteTag(), static_cast<std::uint8_t>(value));
}

HWY_INLINE ByteVector load(const LaneBytes& bytes, std::size_t lane) {
    return hn::Load(ByteTag(), &bytes[lane]);
}

HWY_INLINE void store(ByteVector value, LaneBytes& bytes, std::size_t lane) {
    hn::Store(value, ByteTag(), &bytes[lane]);
}

HWY_INLINE ByteVector abs_diff(ByteVector a, ByteVector b) {
    return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
}

void compute_matching_costs(const ColumnDescriptor& reference, std::span<const ColumnDescriptor> candidates,
                            int first_x, int sign, const MatchingCostOptions& options, LevelCosts costs) {
    const auto max_census_distance = broadcast(options.max_census_distance);
    const auto max_gradient_distance = broadcast(options.max_gradient_distance);
    const auto max_colour_distance = broadcast(options.max_colour_distance);
    const auto invalid_cost = broadcast(options.invalid_cost);
    for (std::size_t lane = 0; lane < kMatcherLanes; lane += hn::Lanes(ByteTag())) {
        const auto census0 = load(reference.census[0], lane);
        const auto census1 = load(reference.census[1], lane);
        const auto red = load(reference.colour[0], lane);
        const auto green = load(reference.colour[1], lane);
        const auto blue = load(reference.colour[2], lane);
        const auto gradient = load(reference.gradient, lane);
        const auto valid = load(reference.valid, lane);
        for (int level = 0, x = first_x; level < std::ssize(costs); ++level, x += sign) {
            if (x < 0 || x >= std::ssize(candidates)) {
                store(invalid_cost, costs[level], lane);
                continue;
            }
            const ColumnDescriptor& candidate = candidates[x];
            const auto census_distance =
                hn::Add(hn::PopulationCount(hn::Xor(census0, load(candidate.census[0], lane))),
                        hn::PopulationCount(hn::Xor(census1, load(candidate.census[1], lane))));
            const auto colour_distance =
                hn::SaturatedAdd(hn::AverageRound(abs_diff(red, load(candidate.colour[0], lane)),
                                                  abs_diff(blue, load(candidate.colour[2], lane))),
                                 abs_diff(green, load(candidate.colour[1], lane)));
            const auto gradient_term =
                hn::Min(abs_diff(gradient, load(candidate.gradient, lane)), max_gradient_distance);
            const auto census_term = hn::Min(census_distance, max_census_distance);
            // The weights are repeated additions, because x86 has no byte multiplication.
            const auto texture_term = hn::Add(hn::Add(census_term, census_term), gradient_term);
            const auto cost =
                hn::Add(hn::Add(texture_term, texture_term), hn::Min(colour_distance, max_colour_distance));
            const auto both_valid = hn::MaskFromVec(hn::And(valid, load(candidate.valid, lane)));
            store(hn::IfThenElse(both_valid, cost, invalid_cost), costs[level], lane);
        }
    }
}

void apply_prior_costs(const LanePrior& prior, int first_level, bool accumulate, LevelCosts costs) {
    const auto zero = broadcast(0);
    const auto one = broadcast(1);
    for (std::size_t lane = 0; lane < kMatcherLanes; lane += hn::Lanes(ByteTag())) {
        const auto min_level = load(prior.min_level, lane);
        const auto max_level = load(prior.max_level, lane);
        const auto penalty = load(prior.penalty, lane);
        const auto half_penalty = hn::ShiftRight<1>(penalty);
        auto level = broadcast(first_level);
        for (LaneBytes& cost : costs) {
            const auto distance = hn::Or(hn::SaturatedSub(min_level, level), hn::SaturatedSub(level, max_level));
            const auto prior_cost = hn::IfThenZeroElse(hn::Eq(distance, zero),
                                                       hn::IfThenElse(hn::Eq(distance, one), half_penalty, penalty));
            store(accumulate ? hn::Add(load(cost, lane), prior_cost) : prior_cost, cost, lane);
            level = hn::Add(level, one);
        }
    }
}

/// Applies the SGM recurrence at one position, and calls `emit(level, lane, path_cost, message)` for every vector.
/// The backward pass visits levels in descending order, so that addresses are monotonic for the hardware prefetcher.
template <bool kBackward, typename Emit>
HWY_INLINE void pass_messages(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs, Emit emit) {
    constexpr int kLevelStep = kBackward ? -1 : 1;
    LaneBytes* path_costs = &path.costs[path.first_level + 1];
    const auto step_penalty = broadcast(path.penalties.step);
    for (std::size_t lane = 0; lane < kMatcherLanes; lane += hn::Lanes(ByteTag())) {
        const auto contrast_x1 = hn::LoadU(ByteTag(), contrast + lane);
        const auto contrast_x2 = hn::SaturatedAdd(contrast_x1, contrast_x1);
        const auto contrast_x6 = hn::SaturatedAdd(hn::SaturatedAdd(contrast_x2, contrast_x2), contrast_x2);
        const auto jump_penalty = hn::Max(hn::SaturatedSub(broadcast(path.penalties.jump), contrast_x6),
                                          broadcast(path.penalties.jump_at_edge));
        const auto previous_min_cost = load(path.min_cost, lane);
        auto min_cost = broadcast(255);
        int level = kBackward ? path.level_count - 1 : 0;
        // The previous position's costs at three consecutive levels, in the order in which levels are visited.
        auto preceding = broadcast(255);
        auto current = load(path_costs[level], lane);
        for (std::size_t i = 0; i < costs.size(); ++i, level += kLevelStep) {
            const auto following = load(path_costs[level + kLevelStep], lane);
            const auto continuous_cost =
                hn::Min(current, hn::SaturatedAdd(hn::Min(preceding, following), step_penalty));
            const auto message = hn::Min(hn::Sub(continuous_cost, previous_min_cost), jump_penalty);
            const auto path_cost = hn::SaturatedAdd(load(costs[level], lane), message);
            store(path_cost, path_costs[level], lane);
            emit(level, lane, path_cost, message);
            min_cost = hn::Min(min_cost, path_cost);
            preceding = current;
            current = following;
        }
        store(min_cost, path.min_cost, lane);
    }
}

void aggregate_forward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs, LevelCosts forward_costs) {
    pass_messages<false>(path, contrast, costs,
                         [=](int level, std::size_t lane, ByteVector path_cost, ByteVector)
                             HWY_ATTR { store(path_cost, forward_costs[level], lane); });
}

void aggregate_backward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs,
                        ConstLevelCosts forward_costs, LevelCosts beliefs) {
    // Each message has a weight of 1/4. At full weight, the row pass would dominate the column pass that follows.
    pass_messages<true>(path, contrast, costs,
                        [=](int level, std::size_t lane, ByteVector path_cost, ByteVector message) HWY_ATTR {
                            const auto mean_path_cost = hn::AverageRound(load(forward_costs[level], lane), path_cost);
                            store(hn::AverageRound(mean_path_cost, hn::Sub(path_cost, message)), beliefs[level], lane);
                        });
}

void find_best_levels(ConstLevelCosts beliefs, BestLevels& best) {
    const auto max_cost = broadcast(255);
    const auto one = broadcast(1);
    for (std::size_t lane = 0; lane < kMatcherLanes; lane += hn::Lanes(ByteTag())) {
        auto best_cost = max_cost;
        auto best_level = broadcast(0);
        auto level = broadcast(0);
        for (const LaneBytes& belief : beliefs) {
            const auto cost = load(belief, lane);
            best_level = hn::IfThenElse(hn::Lt(cost, best_cost), level, best_level);
            best_cost = hn::Min(best_cost, cost);
            level = hn::Add(level, one);
        }
        auto cost_below = max_cost;
        auto cost_above = max_cost;
        auto second_best_cost = max_cost;
        const auto level_below = hn::Sub(best_level, one);
        const auto level_above = hn::Add(best_level, one);
        level = broadcast(0);
        for (const LaneBytes& belief : beliefs) {
            const auto cost = load(belief, lane);
            cost_below = hn::IfThenElse(hn::Eq(level, level_below), cost, cost_below);
            cost_above = hn::IfThenElse(hn::Eq(level, level_above), cost, cost_above);
            second_best_cost =
                hn::Min(second_best_cost, hn::IfThenElse(hn::Gt(abs_diff(level, best_level), one), cost, max_cost));
            level = hn::Add(level, one);
        }
        store(best_level, best.level, lane);
        store(best_cost, best.cost, lane);
        store(cost_below, best.cost_below, lane);
        store(cost_above, best.cost_above, lane);
        store(second_best_cost, best.second_best_cost, lane);
    }
}

}  // namespace lume::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::stereo {

HWY_EXPORT(compute_matching_costs);
HWY_EXPORT(apply_prior_costs);
HWY_EXPORT(aggregate_forward);
HWY_EXPORT(aggregate_backward);
HWY_EXPORT(find_best_levels);

void compute_matching_costs(const ColumnDescriptor& reference, std::span<const ColumnDescriptor> candidates,
                            int first_x, int sign, const MatchingCostOptions& options, LevelCosts costs) {
    HWY_DYNAMIC_DISPATCH(compute_matching_costs)(reference, candidates, first_x, sign, options, costs);
}

void apply_prior_costs(const LanePrior& prior, int first_level, bool accumulate, LevelCosts costs) {
    HWY_DYNAMIC_DISPATCH(apply_prior_costs)(prior, first_level, accumulate, costs);
}

void aggregate_forward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs, LevelCosts forward_costs) {
    HWY_DYNAMIC_DISPATCH(aggregate_forward)(path, contrast, costs, forward_costs);
}

void aggregate_backward(SgmPath& path, const std::uint8_t* contrast, ConstLevelCosts costs,
                        ConstLevelCosts forward_costs, LevelCosts beliefs) {
    HWY_DYNAMIC_DISPATCH(aggregate_backward)(path, contrast, costs, forward_costs, beliefs);
}

void find_best_levels(ConstLevelCosts beliefs, BestLevels& best) {
    HWY_DYNAMIC_DISPATCH(find_best_levels)(beliefs, best);
}

}  // namespace lume::stereo
#endif
