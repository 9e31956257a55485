#pragma once

#include <cstdint>

#include "analysis/common/tiles.h"

namespace lume::shapetime {

/// The number of chains that are solved together, one in each SIMD lane.
inline constexpr int kChainsPerStrip = analysis::kLinesPerStrip<std::int16_t>;

/// kChainsPerStrip adjacent rows or columns of a MarkovField. Each array is indexed [position][label][chain].
struct ChainStrip {
    const std::int16_t* unary_costs = nullptr;
    /// The cost of a label change between a position and the previous one.
    const std::int16_t* pairwise_costs = nullptr;
    /// On input, the unary costs plus the messages from the perpendicular chains.
    std::int16_t* state = nullptr;
    int length = 0;
    int label_count = 0;
};

/// What pass_chain_messages() leaves in ChainStrip::state.
enum class ChainOutput {
    /// The unary costs plus this strip's messages, which is the input of the perpendicular chains.
    kMessages,
    /// The unary costs plus the messages from all four neighbours.
    kBeliefs,
};

/// Passes min-sum messages forward and backward along each chain. `scratch` must be as large as `strip.state`.
void pass_chain_messages(const ChainStrip& strip, std::int16_t* scratch, ChainOutput output);

}  // namespace lume::shapetime
