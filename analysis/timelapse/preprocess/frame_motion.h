#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "engine/core/image.h"

namespace lume::timelapse {

/// Rigid transform from the reference image to one frame: a translation, and a rotation about the image centre that is
/// small enough to linearise.
struct FrameMotion {
    glm::vec2 translation_pixels{0};
    float rotation_radians = 0;

    /// Displacement in pixels from `point` in the reference image to the same content in the frame.
    [[nodiscard]] glm::vec2 compute_offset(glm::vec2 point, Size size) const {
        const glm::vec2 from_centre = point - glm::vec2(size.width - 1, size.height - 1) / 2.0F;
        return translation_pixels + rotation_radians * glm::vec2(-from_centre.y, from_centre.x);
    }

    /// Magnitude in pixels: the translation, plus the rotation's displacement halfway from the centre to a corner.
    [[nodiscard]] float compute_magnitude(Size size) const {
        const float radius = glm::length(glm::vec2(size.width, size.height)) / 4;
        return glm::length(translation_pixels) + radius * std::abs(rotation_radians);
    }

    friend FrameMotion operator-(const FrameMotion& a, const FrameMotion& b) {
        return {a.translation_pixels - b.translation_pixels, a.rotation_radians - b.rotation_radians};
    }
    friend bool operator==(const FrameMotion&, const FrameMotion&) = default;
};

}  // namespace lume::timelapse
