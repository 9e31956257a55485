#pragma once

#include <deque>
#include <span>
#include <vector>

namespace lume::show {

/// Photosensitivity guard: limits each zone of the screen to three flashes in any second, whatever causes them.
/// A flash is a pair of opposite changes in linear luminance, each of at least 0.1 of full scale.
class FlashLimiter {
public:
    /// Returns whether a frame with the linear `zone_luminances` may be displayed at `now_seconds`, and if so records
    /// it as displayed.
    [[nodiscard]] bool try_accept_frame(double now_seconds, std::span<const float> zone_luminances);

private:
    struct Zone {
        /// The maximum luminance since the last reversal if `is_rising`, otherwise the minimum.
        float extreme_luminance = 0;
        bool is_rising = false;
        /// The times of the reversals within the last second.
        std::deque<double> reversal_seconds;

        [[nodiscard]] bool is_reversal(float luminance) const;
    };
    std::vector<Zone> zones_;
};

}  // namespace lume::show
