#pragma once

#include <array>
#include <cmath>
#include <glm/vec2.hpp>
#include <optional>
#include <span>

#include "analysis/timelapse/shade_prior/profile_summary.h"

namespace lume::timelapse {

struct SunClassifierOptions {
    /// A pixel's crossing probability rises from 0 to 1 between these jumps of log intensity.
    float min_log_jump = 0.35F;
    float certain_log_jump = 0.8F;
    /// A crossed pixel's dim state is the full shadow, and not a penumbra, once it lasts this many slices.
    float certain_dim_slice_count = 3;
    /// With a lower total training weight, in pixels, there is no classifier.
    float min_training_weight = 12;
    /// Newton steps of the logistic regression, and the ridges per unit of training weight on its slopes in intensity,
    /// red over blue, and green.
    int iteration_count = 10;
    glm::vec3 classifier_ridge{0.002F, 0.002F, 0.01F};
    /// The classifier clamps a chromaticity to this many standard deviations of the training set. Shadows often cross
    /// one material only, and a colour far from it is another albedo, not stronger evidence of the light.
    float chromaticity_range_sigmas = 1;
    /// Ridges on the slopes of the contrast regression per unit of training weight. Chromaticity is mostly albedo.
    float contrast_intensity_ridge = 0.1F;
    float contrast_chromaticity_ridge = 2;
};

/// Converts log odds to a probability.
[[nodiscard]] inline float compute_logistic(float log_odds) {
    return 1 / (1 + std::exp(-log_odds));
}

/// Probability, from 0 to 1, that a shadow edge crosses the pixel.
[[nodiscard]] float compute_crossing_probability(const ProfileSummary& summary, const SunClassifierOptions& options);

/// Confidence, from 0 to 1, that the pixel's bright and dim states are its sunlit and its fully shadowed colour.
[[nodiscard]] float compute_pair_confidence(const ProfileSummary& summary, const SunClassifierOptions& options);

/// What sun and shadow look like in one sequence, learned from the pixels that a shadow edge crosses. Each gives a
/// sunlit and a shadowed colour of the same albedo. Both models are linear in log intensity and two log chromaticities.
class SunClassifier {
public:
    /// Minimises the ridge-regularised logistic loss of the labels, and the squared error of the log contrast, with
    /// each pixel weighted by its squared pair confidence. Returns nothing if too few of `summaries` are crossed.
    [[nodiscard]] static std::optional<SunClassifier> train(std::span<const ProfileSummary> summaries,
                                                            const SunClassifierOptions& options);

    /// Log odds that a surface of this colour is sunlit.
    [[nodiscard]] float predict_log_odds(glm::vec3 log_colour) const;
    /// Expected log(sunlit intensity / shadowed intensity) of a surface whose sunlit colour is `log_colour`.
    [[nodiscard]] float predict_log_contrast(glm::vec3 log_colour) const;
    /// The mean log contrast of each channel.
    [[nodiscard]] glm::vec3 get_mean_log_contrast() const { return mean_log_contrast_; }

private:
    std::array<float, 4> odds_weights_{};
    std::array<float, 4> contrast_weights_{};
    glm::vec3 mean_log_contrast_{0};
    glm::vec2 min_chromaticity_{0};
    glm::vec2 max_chromaticity_{0};
};

}  // namespace lume::timelapse
