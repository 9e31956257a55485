#pragma once

#include <glm/vec3.hpp>

#include "engine/core/image.h"

namespace lume::timelapse {

/// What is expected of one pixel's split before its profile is fitted.
struct ShadeEstimate {
    /// The skylight image, in the units of the sky curve.
    glm::vec3 skylight{0};
    /// Probability that the pixel is sunlit for most of the time.
    float lit_probability = 0;
    /// Probability that a shadow edge crosses the pixel.
    float crossing_probability = 0;
};

/// An estimate of the scene without sun, which stands in for the twilight that short footage lacks.
struct ShadePrior {
    /// Strength of the prior: 1 for footage that is sunny throughout, and 0 if it is long or has enough sunless
    /// daylight.
    float weight = 0;
    /// Empty if `weight` is 0.
    Image<ShadeEstimate> pixels;
};

}  // namespace lume::timelapse
