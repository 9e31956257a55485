#pragma once

#include <array>
#include <bitset>

namespace lume::settings {

inline constexpr int kMaxShapeLayerCount = 64;

/// Selects whether the nearest surface is visible, or the farthest (the shape-time paper's "inside out").
enum class ShapeOrder { kFront, kBack };

[[nodiscard]] constexpr ShapeOrder get_opposite_order(ShapeOrder order) {
    return order == ShapeOrder::kFront ? ShapeOrder::kBack : ShapeOrder::kFront;
}

/// The compositing method: the Markov random field of the shape-time paper, or one of its baselines (winner-take-all on
/// depth, later layers on top, multiple exposure).
enum class ShapeMethod { kMarkov, kWinner, kTime, kExposure };
/// The displayed view, or the layout of both views.
enum class ShapeStereo { kLeft, kRight, kAnaglyph, kSideBySide, kCrossEyed };

/// The visibility and depth offset of each layer of a composite.
struct LayerArrangement {
    std::bitset<kMaxShapeLayerCount> hidden;
    /// Positive toward the camera, in multiples of the subject's depth range.
    std::array<float, kMaxShapeLayerCount> depth_offsets{};

    friend bool operator==(const LayerArrangement&, const LayerArrangement&) = default;
};

}  // namespace lume::settings
