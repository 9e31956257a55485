#include "analysis/timelapse/shade_prior/sun_classifier.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/math/least_squares.h"

namespace lume::timelapse {
namespace {

using ColourRegression = math::LeastSquares<4>;
using ColourFeatures = ColourRegression::Vector;
/// The last feature is the intercept.
constexpr int kSlopeCount = 3;

glm::vec2 compute_log_chromaticity(glm::vec3 log_colour) {
    return {log_colour.r - log_colour.b, log_colour.g - average_channels(log_colour)};
}

/// The intensity is that of the brightest channel, which a saturated albedo lowers least.
ColourFeatures make_colour_features(glm::vec3 log_colour, glm::vec2 log_chromaticity) {
    return {std::max({log_colour.r, log_colour.g, log_colour.b}), log_chromaticity.x, log_chromaticity.y, 1};
}

ColourFeatures make_colour_features(glm::vec3 log_colour) {
    return make_colour_features(log_colour, compute_log_chromaticity(log_colour));
}

float apply_weights(const ColourFeatures& weights, const ColourFeatures& features) {
    return std::inner_product(weights.begin(), weights.end(), features.begin(), 0.0F);
}

struct TrainingPair {
    ColourFeatures lit;
    ColourFeatures shadowed;
    float weight;
};

/// Logistic regression by iteratively reweighted least squares.
ColourFeatures fit_log_odds(std::span<const TrainingPair> pairs, glm::vec3 ridge, int iteration_count) {
    constexpr float kMinVariance = 1e-4F;
    ColourFeatures weights{};
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        ColourRegression equations;
        const auto add_example = [&](const ColourFeatures& features, float label, float weight) {
            const float probability = compute_logistic(apply_weights(weights, features));
            const float variance = std::max(probability * (1 - probability), kMinVariance);
            equations.add(features, (label - probability) / variance, weight * variance);
        };
        for (const TrainingPair& pair : pairs) {
            add_example(pair.lit, 1, pair.weight);
            add_example(pair.shadowed, 0, pair.weight);
        }
        for (int k = 0; k < kSlopeCount; ++k) equations.add_prior(k, -weights[k], ridge[k]);
        std::ranges::transform(weights, equations.solve(), weights.begin(), std::plus());
    }
    return weights;
}

}  // namespace

float compute_crossing_probability(const ProfileSummary& summary, const SunClassifierOptions& options) {
    return std::clamp((summary.log_jump - options.min_log_jump) / (options.certain_log_jump - options.min_log_jump),
                      0.0F, 1.0F);
}

float compute_pair_confidence(const ProfileSummary& summary, const SunClassifierOptions& options) {
    return compute_crossing_probability(summary, options) *
           std::min(summary.dim_slice_count / options.certain_dim_slice_count, 1.0F);
}

std::optional<SunClassifier> SunClassifier::train(std::span<const ProfileSummary> summaries,
                                                  const SunClassifierOptions& options) {
    std::vector<TrainingPair> pairs;
    math::WeightedMean<glm::vec3> log_contrast;
    math::WeightedMean<glm::vec2> chromaticity;
    math::WeightedMean<glm::vec2> squared_chromaticity;
    ColourRegression contrast_equations;
    for (const ProfileSummary& summary : summaries) {
        const float confidence = compute_pair_confidence(summary, options);
        if (confidence == 0) continue;
        const TrainingPair& pair =
            pairs.emplace_back(make_colour_features(summary.log_bright), make_colour_features(summary.log_dim),
                               summary.weight * confidence * confidence);
        log_contrast.add(summary.log_bright - summary.log_dim, pair.weight);
        for (const glm::vec3 log_colour : {summary.log_bright, summary.log_dim}) {
            const glm::vec2 value = compute_log_chromaticity(log_colour);
            chromaticity.add(value, pair.weight);
            squared_chromaticity.add(value * value, pair.weight);
        }
        contrast_equations.add(pair.lit, average_channels(summary.log_bright - summary.log_dim), pair.weight);
    }
    const float total_weight = log_contrast.total_weight;
    if (total_weight < options.min_training_weight ||
        average_channels(log_contrast.get_mean()) < options.min_log_jump / 2)
        return {};
    for (int k = 0; k < kSlopeCount; ++k) {
        contrast_equations.add_prior(
            k, 0, total_weight * (k == 0 ? options.contrast_intensity_ridge : options.contrast_chromaticity_ridge));
    }
    SunClassifier classifier;
    classifier.odds_weights_ = fit_log_odds(pairs, total_weight * options.classifier_ridge, options.iteration_count);
    classifier.contrast_weights_ = contrast_equations.solve();
    classifier.mean_log_contrast_ = log_contrast.get_mean();
    const glm::vec2 mean = chromaticity.get_mean();
    const glm::vec2 radius =
        options.chromaticity_range_sigmas * glm::sqrt(glm::max(squared_chromaticity.get_mean() - mean * mean, 0.0F));
    classifier.min_chromaticity_ = mean - radius;
    classifier.max_chromaticity_ = mean + radius;
    return classifier;
}

float SunClassifier::predict_log_odds(glm::vec3 log_colour) const {
    const glm::vec2 chromaticity =
        glm::clamp(compute_log_chromaticity(log_colour), min_chromaticity_, max_chromaticity_);
    return apply_weights(odds_weights_, make_colour_features(log_colour, chromaticity));
}

float SunClassifier::predict_log_contrast(glm::vec3 log_colour) const {
    return apply_weights(contrast_weights_, make_colour_features(log_colour));
}

}  // namespace lume::timelapse
