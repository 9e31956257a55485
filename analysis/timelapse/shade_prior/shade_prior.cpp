#include "analysis/timelapse/shade_prior/shade_prior.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ranges>
#include <vector>

#include "analysis/common/guided_smoother.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// Sets the sun of the sunless bins in which the always-lit sample pixels stay bright. Returns the number of
/// independent samples in the remaining sunless bins.
float restore_missed_sunshine(const BinnedSequence& sequence, std::span<const ProfileSummary> samples,
                              IlluminationCurves& curves, const ObservationModelOptions& model,
                              const ShadePriorOptions& options) {
    const auto classifier = SunClassifier::train(samples, options.classifier);
    // Footage that includes night also includes twilight, so its sunless bins are real.
    const bool has_night = std::ranges::any_of(curves.bins, [&](const BinIllumination& light) {
        return light.daylight_weight <= options.summary.min_daylight_weight;
    });
    std::vector<int> probes;
    for (int i = 0; classifier && i < std::ssize(samples); ++i) {
        if (compute_crossing_probability(samples[i], options.classifier) < 0.5F &&
            classifier->predict_log_odds(samples[i].log_mean) > options.sunless_bins.min_probe_log_odds)
            probes.push_back(i);
    }
    const float bin_weight = compute_bin_weight(curves.count_daylight_bins(), model);
    float sunless_sample_count = 0;
    for (int bin = 0; bin < std::ssize(curves.bins); ++bin) {
        BinIllumination& light = curves.bins[bin];
        if (light.is_sunny) continue;
        if (!has_night && std::ssize(probes) >= options.sunless_bins.min_probe_count) {
            const auto log_changes = math::transform_to_vector(probes, [&](int i) {
                const Rgb8 colour = sequence.sample_profiles[i / kTilePixels].get_colour(bin, i % kTilePixels);
                return glm::log((to_linear(colour) + options.summary.intensity_offset) / light.sky) -
                       samples[i].log_mean;
            });
            const glm::vec3 mean_log_contrast = classifier->get_mean_log_contrast();
            const glm::vec3 log_contrast = mean_log_contrast + compute_colour_quantile(log_changes, 0.5);
            if (average_channels(log_contrast) >
                std::max(options.sunless_bins.min_contrast_fraction * average_channels(mean_log_contrast),
                         options.sunless_bins.min_log_contrast)) {
                light.sun = light.sky * glm::max(glm::exp(log_contrast) - 1.0F, 0.0F);
                continue;
            }
        }
        sunless_sample_count += light.daylight_weight * bin_weight;
    }
    return sunless_sample_count;
}

/// Returns ShadePrior::weight. Each of three kinds of evidence makes the prior unnecessary.
float compute_prior_weight(const BinnedSequence& sequence, std::span<const ProfileSummary> samples,
                           float sunless_sample_count, const ShadePriorOptions& options) {
    math::WeightedMean<float> crossed_fraction;
    for (const ProfileSummary& sample : samples)
        crossed_fraction.add(compute_crossing_probability(sample, options.classifier));
    const std::chrono::duration<double> duration(sequence.captures.back().get_real_time_seconds().value_or(0) -
                                                 sequence.captures.front().get_real_time_seconds().value_or(0));
    const auto hours = static_cast<float>(duration / std::chrono::hours(1));
    return std::max(1 - sunless_sample_count / options.sunless_bins.sufficient_sample_count, 0.0F) *
           (1 - glm::smoothstep(options.high_crossed_fraction, options.sufficient_crossed_fraction,
                                crossed_fraction.get_mean())) *
           (1 - glm::smoothstep(options.long_duration_hours, options.sufficient_duration_hours, hours));
}

Image<ProfileSummary> summarise_ground(const BinnedSequence& sequence, const ProfileSummariser& summariser) {
    Image<ProfileSummary> summaries(sequence.sky_mask.size());
    const std::span<const Tile> tiles = sequence.tile_store->tiles();
    parallel_for(static_cast<int>(tiles.size()), [&](int index) {
        const auto by_slot = summariser.summarise_tile(tiles[index], sequence.tile_store->read_tile(index));
        tiles[index].for_each_pixel([&](int slot, int pixel) { summaries[pixel] = by_slot[slot]; });
    });
    return summaries;
}

Image<glm::vec2> compute_surface_links(const Image<ProfileSummary>& summaries, float sigma_codes) {
    Image<glm::vec2> links(summaries.size());
    parallel_for(links.height(), [&](int y) {
        for (int x = 0; x < links.width(); ++x) {
            const auto compute_link = [&](int other_x, int other_y) {
                if (other_x == links.width() || other_y == links.height()) return 0.0F;
                const ProfileSummary& a = summaries(x, y);
                const ProfileSummary& b = summaries(other_x, other_y);
                if (a.weight == 0 || b.weight == 0) return 0.0F;
                return std::exp(-glm::distance(glm::vec3(a.mean_codes), glm::vec3(b.mean_codes)) / sigma_codes);
            };
            links(x, y) = {compute_link(x + 1, y), compute_link(x, y + 1)};
        }
    });
    return links;
}

/// Returns, smoothed along surfaces: the weighted log odds of each pixel's prevailing state, their weight, the weighted
/// residual of the predicted log contrast, and its weight.
Image<glm::vec4> smooth_evidence(const Image<ProfileSummary>& summaries, const SunClassifier& classifier,
                                 const ShadePriorOptions& options) {
    Image<glm::vec4> evidence = map_pixels(summaries, [&](const ProfileSummary& summary) {
        // At the border of a shadow's sweep, the prevailing state of the crossed pixels is that of their neighbours.
        const float log_odds = std::lerp(
            std::clamp(classifier.predict_log_odds(summary.log_mean), -options.max_log_odds, options.max_log_odds),
            options.max_log_odds * (2 * summary.bright_fraction - 1),
            compute_crossing_probability(summary, options.classifier));
        const float confidence = compute_pair_confidence(summary, options.classifier);
        const float contrast_residual = average_channels(summary.log_bright - summary.log_dim) -
                                        options.contrast_scale * classifier.predict_log_contrast(summary.log_bright);
        return summary.weight * glm::vec4(log_odds, 1, confidence * confidence * glm::vec2(contrast_residual, 1));
    });
    const float radius =
        options.smoothing_radius_fraction * static_cast<float>(std::max(summaries.width(), summaries.height()));
    analysis::smooth_along_links(evidence, compute_surface_links(summaries, options.link_sigma_codes), radius * radius,
                                 options.smoothing_iteration_count);
    return evidence;
}

/// `evidence` is from smooth_evidence. The returned skylight includes the intensity offset and excludes the airlight.
ShadeEstimate estimate_pixel_shade(const ProfileSummary& summary, glm::vec4 evidence, const SunClassifier& classifier,
                                   const ShadePriorOptions& options) {
    constexpr float kWeightEpsilon = 1e-9F;
    const float lit_probability = compute_logistic(options.log_odds_gain * evidence.x / (evidence.y + kWeightEpsilon));
    const float crossing = compute_crossing_probability(summary, options.classifier);
    const float log_contrast = std::max(options.contrast_scale * classifier.predict_log_contrast(summary.log_bright) +
                                            evidence.z / (evidence.w + options.contrast_prior_density),
                                        options.min_log_contrast);
    const glm::vec3 channel_gains =
        classifier.get_mean_log_contrast() / average_channels(classifier.get_mean_log_contrast());
    const glm::vec3 inferred = glm::mix(summary.log_mean, summary.log_bright, crossing) - log_contrast * channel_gains;
    // The dim state of an uncrossed pixel is partly noise. Skylight is never brighter than what was observed.
    const glm::vec3 observed = glm::mix(summary.log_mean, summary.log_dim, std::min(crossing + 0.5F, 1.0F));
    const float inferred_weight = average_channels(inferred) < average_channels(observed)
                                      ? lit_probability * (1 - compute_pair_confidence(summary, options.classifier))
                                      : 0;
    return {glm::exp(glm::mix(observed, inferred, inferred_weight)), lit_probability, crossing};
}

}  // namespace

ShadePrior estimate_shade_prior(const BinnedSequence& sequence, IlluminationCurves& curves,
                                const ObservationModelOptions& model, const ShadePriorOptions& options) {
    const ProfileSummariser summariser(curves, options.summary);
    if (summariser.slice_count() < options.min_slice_count) return {};
    std::vector<ProfileSummary> samples;
    for (const auto& [tile, profiles] : std::views::zip(sequence.sample_tiles, sequence.sample_profiles))
        samples.append_range(summariser.summarise_tile(tile, profiles));
    const float sunless_sample_count = restore_missed_sunshine(sequence, samples, curves, model, options);
    const float weight = compute_prior_weight(sequence, samples, sunless_sample_count, options);
    if (weight <= 0) return {};

    Image<ProfileSummary> summaries = summarise_ground(sequence, summariser);
    const glm::vec3 offset = summariser.get_skylight_offset();
    const Image<glm::vec3> airlight = estimate_airlight(summaries, offset, options.airlight);
    parallel_for(summaries.height(), [&](int y) {
        for (int x = 0; x < summaries.width(); ++x) {
            if (summaries(x, y).weight > 0) remove_airlight(summaries(x, y), airlight(x, y), options.airlight);
        }
    });

    std::vector<ProfileSummary> training_set;
    const std::size_t area = summaries.size().area();
    for (std::size_t pixel = 0; pixel < area; pixel += area / options.training_pixel_count + 1) {
        if (sequence.sky_mask[pixel] == 0) training_set.push_back(summaries[pixel]);
    }
    const auto classifier = SunClassifier::train(training_set, options.classifier);
    if (!classifier) return {};

    const Image<glm::vec4> evidence = smooth_evidence(summaries, *classifier, options);
    ShadePrior prior{weight, Image<ShadeEstimate>(summaries.size())};
    parallel_for(summaries.height(), [&](int y) {
        for (int x = 0; x < summaries.width(); ++x) {
            if (summaries(x, y).weight == 0) continue;
            ShadeEstimate estimate = estimate_pixel_shade(summaries(x, y), evidence(x, y), *classifier, options);
            const glm::vec3 with_offset = estimate.skylight + airlight(x, y);
            estimate.skylight = glm::max(with_offset - offset, options.min_offset_fraction * with_offset);
            prior.pixels(x, y) = estimate;
        }
    });
    return prior;
}

}  // namespace lume::timelapse
