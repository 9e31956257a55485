#pragma once

#include <array>

namespace lume::analysis {

/// One view of a stereo pair, usable as an array index.
enum Eye { kLeft, kRight };
inline constexpr std::array kEyes{kLeft, kRight};

/// One value per Eye.
template <typename Value>
using Stereo = std::array<Value, 2>;

[[nodiscard]] constexpr Eye get_other_eye(Eye eye) {
    return eye == kLeft ? kRight : kLeft;
}

/// A pixel of `eye` at x with disparity d corresponds to x + get_disparity_sign(eye) * d in the other eye.
[[nodiscard]] constexpr int get_disparity_sign(Eye eye) {
    return eye == kLeft ? -1 : 1;
}

}  // namespace lume::analysis
