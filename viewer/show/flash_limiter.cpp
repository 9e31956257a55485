#include "viewer/show/flash_limiter.h"

#include <algorithm>
#include <ranges>

namespace lume::show {

bool FlashLimiter::Zone::is_reversal(float luminance) const {
    constexpr float kMinLuminanceChange = 0.1F;
    return (is_rising ? extreme_luminance - luminance : luminance - extreme_luminance) >= kMinLuminanceChange;
}

bool FlashLimiter::try_accept_frame(double now_seconds, std::span<const float> zone_luminances) {
    // Two reversals make one flash.
    constexpr std::size_t kMaxReversalsPerSecond = 6;
    zones_.resize(zone_luminances.size());
    for (auto [zone, luminance] : std::views::zip(zones_, zone_luminances)) {
        std::erase_if(zone.reversal_seconds, [&](double seconds) { return now_seconds - seconds > 1; });
        if (zone.is_reversal(luminance) && zone.reversal_seconds.size() >= kMaxReversalsPerSecond) return false;
    }
    for (auto [zone, luminance] : std::views::zip(zones_, zone_luminances)) {
        if (zone.is_reversal(luminance)) {
            zone.is_rising = !zone.is_rising;
            zone.reversal_seconds.push_back(now_seconds);
        }
        zone.extreme_luminance =
            zone.is_rising ? std::max(zone.extreme_luminance, luminance) : std::min(zone.extreme_luminance, luminance);
    }
    return true;
}

}  // namespace lume::show
