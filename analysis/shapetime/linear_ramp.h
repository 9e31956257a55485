#pragma once

#include <algorithm>

namespace lume::shapetime {

/// A soft threshold: 0 at `zero_at`, 1 at `one_at`, linear between them and clamped outside. Either may be the larger.
class LinearRamp {
public:
    constexpr LinearRamp(float zero_at, float one_at) : zero_at_(zero_at), slope_(1 / (one_at - zero_at)) {}

    [[nodiscard]] float operator()(float value) const {
        return std::min(std::max((value - zero_at_) * slope_, 0.0F), 1.0F);
    }

private:
    float zero_at_;
    float slope_;
};

}  // namespace lume::shapetime
