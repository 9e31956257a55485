#include "analysis/shapetime/mrf/chain_messages.h"
#include "engine/settings/shape_settings.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/shapetime/mrf/chain_messages_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lume::shapetime::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Sweeps the chains in one direction. Calls `store_message(index, message)` with the message that each position
/// receives from its predecessor in that direction; `index` is the offset into the arrays of `strip`.
template <typename StoreMessage>
HWY_INLINE void sweep_chains(const ChainStrip& strip, bool is_forward, StoreMessage store_message) {
    // Above any sum of an 8-bit unary cost, four normalised messages and a pairwise cost.
    constexpr std::int16_t kInfiniteCost = 8000;
    const hn::CappedTag<std::int16_t, kChainsPerStrip> d;
    const int position_stride = strip.label_count * kChainsPerStrip;
    const auto infinite_cost = hn::Set(d, kInfiniteCost);
    // The predecessor's beliefs, excluding the message that it receives from the current position.
    HWY_ALIGN std::int16_t beliefs[settings::kMaxShapeLayerCount * kChainsPerStrip] = {};
    for (int step = 0; step < strip.length; ++step) {
        const int position = is_forward ? step : strip.length - 1 - step;
        const std::size_t offset = static_cast<std::size_t>(position) * position_stride;
        const std::int16_t* pairwise_costs =
            strip.pairwise_costs + (is_forward || step == 0 ? offset : offset + position_stride);
        for (int lane = 0; lane < kChainsPerStrip; lane += static_cast<int>(hn::Lanes(d))) {
            auto min_belief = infinite_cost;
            // The cheapest label change that is charged at the predecessor's pairwise cost.
            auto min_transition = infinite_cost;
            for (int i = lane; i < position_stride; i += kChainsPerStrip) {
                const auto belief = hn::Load(d, beliefs + i);
                min_belief = hn::Min(min_belief, belief);
                min_transition = hn::Min(min_transition, hn::Add(belief, hn::Load(d, pairwise_costs + i)));
            }
            for (int i = lane; i < position_stride; i += kChainsPerStrip) {
                const auto normalised_cost = hn::Sub(hn::Min(hn::Load(d, beliefs + i), min_transition), min_belief);
                const auto message = hn::Min(normalised_cost, hn::Load(d, pairwise_costs + i));
                hn::Store(hn::Add(message, hn::Load(d, strip.state + offset + i)), d, beliefs + i);
                store_message(offset + i, message);
            }
        }
    }
}

void pass_chain_messages(const ChainStrip& strip, std::int16_t* scratch, ChainOutput output) {
    const hn::CappedTag<std::int16_t, kChainsPerStrip> d;
    std::int16_t* state = strip.state;
    const std::int16_t* base_costs = output == ChainOutput::kBeliefs ? state : strip.unary_costs;
    sweep_chains(strip, true, [=](std::size_t i, auto message) HWY_ATTR {
        hn::Store(hn::Add(message, hn::Load(d, base_costs + i)), d, scratch + i);
    });
    sweep_chains(strip, false, [=](std::size_t i, auto message) HWY_ATTR {
        hn::Store(hn::Add(message, hn::Load(d, scratch + i)), d, state + i);
    });
}

}  // namespace lume::shapetime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::shapetime {

HWY_EXPORT(pass_chain_messages);

void pass_chain_messages(const ChainStrip& strip, std::int16_t* scratch, ChainOutput output) {
    HWY_DYNAMIC_DISPATCH(pass_chain_messages)(strip, scratch, output);
}

}  // namespace lume::shapetime
#endif
