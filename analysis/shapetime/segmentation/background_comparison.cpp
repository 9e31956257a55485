#include "analysis/shapetime/segmentation/background_comparison.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/core/vectorised.h"

namespace lume::shapetime {
namespace {

/// Writes, for row `y`, the probability that `colour` is the colour of `plate` under more or less light.
void compute_shadow_probabilities(const ColourPlanes& colour, const ColourPlanes& plate, int y,
                                  std::span<const float> tolerance, std::span<float> probabilities,
                                  const BackgroundComparisonOptions& options) {
    const std::array colour_rows{&colour[0](0, y), &colour[1](0, y), &colour[2](0, y)};
    const std::array plate_rows{&plate[0](0, y), &plate[1](0, y), &plate[2](0, y)};
    const auto dot = [](const auto& a, const auto& b, std::size_t x) {
        return static_cast<float>(a[0][x] * b[0][x] + a[1][x] * b[1][x] + a[2][x] * b[2][x]);
    };
    for (std::size_t x = 0; x < probabilities.size(); ++x) {
        const float squared_plate_norm = dot(plate_rows, plate_rows, x);
        const float correlation = dot(colour_rows, plate_rows, x);
        const float gain = std::min(std::max(correlation / (squared_plate_norm + 1), float{options.min_shadow_gain}),
                                    float{options.max_shadow_gain});
        const float squared_residual =
            dot(colour_rows, colour_rows, x) - gain * (2 * correlation - gain * squared_plate_norm);
        const float tint_tolerance = options.shadow_tint_tolerance * (1 - gain) * (1 - gain) * squared_plate_norm;
        probabilities[x] = options.shadow(squared_residual / (tolerance[x] + tint_tolerance));
    }
}

/// `shadow` is a probability, and `sigma_px` is the larger of the layer's and the plate's.
float compute_subject_evidence(float colour_distance, float depth_score, float shadow, float sigma_px,
                               const BackgroundComparisonOptions& options) {
    const float same_colour = options.same_colour(colour_distance);
    const float nearer = options.nearer(depth_score);
    const float changed_colour =
        options.changed_colour(colour_distance) * (1 - options.shadow_discount * shadow * (1 - nearer));
    const float same_depth_evidence =
        options.same_depth(depth_score) *
        (options.same_depth_evidence * options.depth_confidence(sigma_px) +
         options.shadow_evidence * shadow * (1 - same_colour) * options.shadow_depth_confidence(sigma_px));
    return options.nearer_evidence * nearer * (1 - options.same_colour_discount * same_colour) +
           options.changed_colour_evidence * changed_colour - options.same_colour_evidence * same_colour -
           same_depth_evidence - options.prior_evidence;
}

}  // namespace

LUME_VECTORISED BackgroundComparison compare_with_background(const RgbdFrame& frame, const BackgroundModel& background,
                                                             const BackgroundComparisonOptions& options) {
    constexpr float kMaxDistanceCode = 254;
    constexpr float kCodesPerTolerance = 16;
    constexpr LinearRamp kDistanceRamp(0, kMaxDistanceCode / kCodesPerTolerance);
    constexpr LinearRamp kSaturate(0, 1);
    // A local copy cannot alias the outputs, which would prevent vectorisation.
    const BackgroundComparisonOptions parameters = options;
    const RgbdFrame& plate = background.plate;
    const Size size = frame.size();
    BackgroundComparison result{Mask(size), Mask(size), Mask(size), Mask(size)};
    std::vector<float> distances(size.width);
    std::vector<float> depth_scores(size.width);
    std::vector<float> shadows(size.width);
    std::vector<float> values(size.width);
    for (int y = 0; y < size.height; ++y) {
        // The compiler vectorises short loops that have one output each.
        const auto fill_row = [&](Mask& plane, auto compute_value) {
            for (int x = 0; x < size.width; ++x) values[x] = compute_value(x);
            std::ranges::transform(values, &plane(0, y), [](float value) { return static_cast<std::uint8_t>(value); });
        };
        const std::span tolerances = background.colour_tolerance.row(y);
        compute_squared_colour_distances(frame.colour, plate.colour, y, distances);
        std::ranges::transform(distances, tolerances, distances.begin(), [](float squared_distance, float tolerance) {
            return std::sqrt(squared_distance / tolerance);
        });
        compute_depth_scores(frame.depth, plate.depth, y, depth_scores);
        compute_shadow_probabilities(frame.colour, plate.colour, y, tolerances, shadows, parameters);

        const std::array sigma{&frame.depth.sigma(0, y), &plate.depth.sigma(0, y)};
        const std::array green{&frame.colour[1](0, y), &plate.colour[1](0, y)};
        fill_row(result.evidence, [&](int x) {
            const float sigma_px = std::max(float{sigma[0][x]}, float{sigma[1][x]});
            return kNeutralEvidence + 0.5F +
                   compute_subject_evidence(distances[x], depth_scores[x], shadows[x], sigma_px, parameters);
        });
        fill_row(result.colour_distance, [&](int x) { return kMaxDistanceCode * kDistanceRamp(distances[x]); });
        fill_row(result.in_front, [&](int x) {
            const float margin = std::min(depth_scores[x] - parameters.in_front_depth_score,
                                          distances[x] - parameters.in_front_colour_distance);
            return margin > 0 ? 255.0F : 0.0F;
        });
        // The darkest shadow gets the lowest rank, so that each layer's subject keeps its shadow in the composite.
        fill_row(result.background_rank, [&](int x) {
            const float darkening = kSaturate(static_cast<float>(green[1][x] - green[0][x])) * shadows[x];
            return parameters.neutral_rank + 0.5F +
                   parameters.max_rank_change * parameters.rank_change(distances[x]) * (1 - 2 * darkening);
        });
    }
    return result;
}

}  // namespace lume::shapetime
