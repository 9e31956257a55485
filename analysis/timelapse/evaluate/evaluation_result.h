#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "engine/core/image.h"

namespace lume::timelapse {

/// Reconstruction error of a scene with its quantised textures: the RMS difference from the footage at the sample
/// pixels, divided by their mean, both in sRGB codes.
struct FitError {
    float overall = 0;
    /// Indices of the measured frames.
    std::vector<int> frames;
    /// The error of each of `frames`, relative to the mean over all of them.
    std::vector<float> per_frame;
};

/// One pixel's sunlit appearance profile with the skylight subtracted, scaled and shifted onto the sunlight basis curve
/// (Sunkavalli et al. 2007, figure 7). x is the hour angle from the pixel's peak in degrees, and y the curve's value.
using AlignedProfile = std::vector<glm::vec2>;

/// Measurements for the report that need the footage, and so cannot be derived from the scene alone.
struct FitEvaluation {
    FitError error;
    /// RMS error of each ground pixel, in 8-bit codes.
    Image<float> error_map;
    /// Error of PCA, in the unit of FitError, indexed by the number of components.
    std::vector<float> pca_errors;
    /// Three profiles, or none if the sample pixels are not sunlit.
    std::vector<AlignedProfile> profiles;
};

}  // namespace lume::timelapse
