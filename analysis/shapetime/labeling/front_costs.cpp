#include "analysis/shapetime/labeling/front_costs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/core/fast_math.hpp>

namespace lume::shapetime {
namespace {

/// Tabulates -log Phi(z), where Phi is the standard normal cumulative distribution function.
class NegativeLogCdfTable {
public:
    NegativeLogCdfTable() {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const double z = static_cast<double>(i) / kEntriesPerSigma - kMaxZ;
            values_[i] = static_cast<float>(-std::log(std::erfc(-z / std::numbers::sqrt2) / 2));
        }
    }
    [[nodiscard]] float operator()(float z) const {
        return values_[cvRound(std::clamp(z + kMaxZ, 0.0F, 2.0F * kMaxZ) * kEntriesPerSigma)];
    }

private:
    static constexpr int kMaxZ = 5;
    static constexpr int kEntriesPerSigma = 64;
    std::array<float, 2 * kMaxZ * kEntriesPerSigma + 1> values_{};
};

}  // namespace

void compute_front_costs(std::span<const float> disparities, std::span<const float> sigmas, float cutoff_nats,
                         std::span<float> costs_nats) {
    static const NegativeLogCdfTable negative_log_cdf;
    const std::size_t count = disparities.size();
    const auto nearest = static_cast<std::size_t>(std::ranges::max_element(disparities) - disparities.begin());
    const auto compute_cost = [&](std::size_t i, float max_cost) {
        float cost = 0;
        // Start at the nearest surface, whose term alone usually reaches `max_cost`.
        for (std::size_t n = 0, j = nearest; n < count && cost < max_cost; ++n, j = j + 1 < count ? j + 1 : 0) {
            if (j == i) continue;
            cost += negative_log_cdf((disparities[i] - disparities[j]) /
                                     std::sqrt(sigmas[i] * sigmas[i] + sigmas[j] * sigmas[j]));
        }
        return cost;
    };
    costs_nats[nearest] = compute_cost(nearest, HUGE_VALF);
    for (std::size_t i = 0; i < count; ++i) {
        if (i != nearest) costs_nats[i] = compute_cost(i, costs_nats[nearest] + cutoff_nats);
    }
}

}  // namespace lume::shapetime
