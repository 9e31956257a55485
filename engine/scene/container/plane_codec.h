#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/core/files.h"
#include "engine/core/image.h"

namespace lume::scene {

/// One 16-bit channel of an image.
using Plane = Image<std::uint16_t>;

/// The median edge detector of LOCO-I: predicts a sample from three causal neighbours.
[[nodiscard]] inline int predict_sample(int left, int above, int above_left) {
    return std::clamp(left + above - above_left, std::min(left, above), std::max(left, above));
}

/// Compresses `plane` losslessly. Each value is replaced by its index in the sorted palette of the values in use, so
/// gaps between quantisation levels cost nothing. The indices are predicted with predict_sample() (LOCO-I, Weinberger
/// et al. 2000), and the residuals are compressed with zstd.
[[nodiscard]] Bytes encode_plane(const Plane& plane);

/// Inverts encode_plane(). Throws if `data` is corrupt, or, before allocating, if it does not hold a plane of `size`.
[[nodiscard]] Plane decode_plane(std::span<const std::uint8_t> data, Size size);

}  // namespace lume::scene
