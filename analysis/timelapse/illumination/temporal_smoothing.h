#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace lume::timelapse {

/// Smooths `values` in place by local linear regression, which unlike a local mean preserves a trend at both ends.
/// Sample j has weight `weights[j]` times a Gaussian whose standard deviation is `sigma_samples`.
void smooth_over_time(std::vector<glm::vec3>& values, std::span<const float> weights, float sigma_samples);

}  // namespace lume::timelapse
