#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "engine/core/image.h"

namespace lume::synthetic {

struct SyntheticCoinOptions {
    Size size{320, 240};
    int frame_count = 5;
    /// Whether the right camera is rotated and darker, and both lenses have radial distortion, as in an uncalibrated
    /// rig.
    bool misaligned = true;
    /// The standard deviation of pixel noise, in 8-bit steps.
    float noise_sigma = 1;
    /// The relative standard deviation of a frame's gain.
    float gain_sigma = 0.03F;
};

/// One stereo pair, and the ground truth of its left view.
struct CoinFrame {
    /// Left, then right.
    std::array<Image<Rgb8>, 2> eyes;
    /// Along the optical axis, in coin radii.
    Image<float> depth;
    /// 255 on the coin, 0 elsewhere.
    Image<std::uint8_t> coin_mask;
};

/// Ray-traces stereo pairs of a coin that spirals down onto a table (Freeman & Zhang 2002, figure 1).
[[nodiscard]] std::vector<CoinFrame> render_coin_frames(const SyntheticCoinOptions& options);

/// Writes `frames` to left/0.jpg, right/0.jpg and so on in `directory`.
void write_coin_jpegs(std::span<const CoinFrame> frames, const std::filesystem::path& directory);

/// Returns baseline times focal length, which equals disparity in pixels times depth unless the rig is misaligned.
[[nodiscard]] float compute_coin_disparity_scale(Size size);

}  // namespace lume::synthetic
