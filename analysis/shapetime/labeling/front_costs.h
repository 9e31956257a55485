#pragma once

#include <span>

namespace lume::shapetime {

/// Writes to `costs_nats`, for each of the Gaussian `disparities`, the -log probability that it is the largest, and
/// thus the nearest surface (Freeman & Zhang 2002, section 3):
///
///     cost_i = -sum over j != i of log Phi((d_i - d_j) / sqrt(sigma_i^2 + sigma_j^2))
///
/// A sum may stop early once it exceeds the cost of the largest disparity by `cutoff_nats`.
void compute_front_costs(std::span<const float> disparities, std::span<const float> sigmas, float cutoff_nats,
                         std::span<float> costs_nats);

}  // namespace lume::shapetime
