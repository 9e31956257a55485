#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "engine/core/image.h"

namespace lume::synthetic {

/// The camera's pose error and response for one frame. With the defaults, the radiance is only encoded as sRGB.
struct CameraEffects {
    glm::vec2 shift_px{0};
    float rotation_radians = 0;
    glm::vec3 gain{1};
    /// 0 is plain sRGB, 1 a strong S-curve.
    float tone_curve = 0;
    /// In 8-bit steps.
    float noise_sigma = 0;
    int seed = 0;
};

/// Returns the central `size` pixels of `radiance` with `effects` applied. `radiance` has a margin for camera motion.
[[nodiscard]] Image<Rgb8> simulate_camera(const Image<glm::vec3>& radiance, Size size, const CameraEffects& effects);

/// Fills `width_px` columns at the left and right borders with black.
void draw_black_bars(Image<Rgb8>& image, int width_px);
/// Draws the time of day at the top left. `clock_seconds` counts from 1970 on the camera's clock.
void draw_clock(Image<Rgb8>& image, double clock_seconds);

}  // namespace lume::synthetic
