#include "analysis/timelapse/illumination/temporal_smoothing.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <utility>

namespace lume::timelapse {

void smooth_over_time(std::vector<glm::vec3>& values, std::span<const float> weights, float sigma_samples) {
    constexpr float kKernelRadiusSigmas = 3;
    // Keeps the normal equations invertible when only one sample has any weight.
    constexpr float kSlopeEpsilon = 1e-3F;
    const int count = static_cast<int>(values.size());
    const int radius = static_cast<int>(kKernelRadiusSigmas * sigma_samples) + 1;
    std::vector<float> kernel(radius + 1);
    for (int i = 0; i <= radius; ++i)
        kernel[i] = std::exp(-0.5F * static_cast<float>(i * i) / (sigma_samples * sigma_samples));
    std::vector<glm::vec3> smoothed(count);
    for (int centre = 0; centre < count; ++centre) {
        glm::mat2 gram(0, 0, 0, kSlopeEpsilon * weights[centre]);
        glm::vec3 value_sum(0);
        glm::vec3 moment_sum(0);
        for (int i = std::max(centre - radius, 0); i <= std::min(centre + radius, count - 1); ++i) {
            const float weight = weights[i] * kernel[std::abs(i - centre)];
            const float x = static_cast<float>(i - centre) / sigma_samples;
            gram += weight * glm::mat2(1, x, x, x * x);
            value_sum += weight * values[i];
            moment_sum += weight * x * values[i];
        }
        // The intercept, by Cramer's rule.
        smoothed[centre] = (gram[1][1] * value_sum - gram[0][1] * moment_sum) / glm::determinant(gram);
    }
    values = std::move(smoothed);
}

}  // namespace lume::timelapse
