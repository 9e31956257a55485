#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>

#include "engine/core/image.h"

namespace lume::timelapse {

inline constexpr int kSrgbCodeCount = 256;

/// Lookup table from an 8-bit sRGB code to linear light, from 0 to 1.
[[nodiscard]] const std::array<float, kSrgbCodeCount>& get_srgb_to_linear_table();

/// Decodes sRGB codes to linear light, from 0 to 1.
[[nodiscard]] inline glm::vec3 to_linear(Rgb8 colour) {
    const auto& table = get_srgb_to_linear_table();
    return {table[colour.r], table[colour.g], table[colour.b]};
}

/// Clamps `colour` to the range 0 to 1 and rounds it to 8 bits. Applies no transfer function.
[[nodiscard]] Rgb8 quantise_to_rgb8(glm::vec3 colour);

/// Unweighted mean of the three channels.
[[nodiscard]] inline float average_channels(glm::vec3 colour) {
    return (colour.r + colour.g + colour.b) / 3;
}

/// The quantile at `fraction` of each channel separately; black if there are no `colours`.
[[nodiscard]] glm::vec3 compute_colour_quantile(std::span<const glm::vec3> colours, double fraction);

/// Linear light at or above this value may have been clipped by the camera.
inline constexpr float kClippingThreshold = 0.95F;

}  // namespace lume::timelapse
