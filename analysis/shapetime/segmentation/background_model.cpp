#include "analysis/shapetime/segmentation/background_model.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

using BackgroundSamples = std::span<const RgbdFrame* const>;

std::vector<const RgbdFrame*> select_samples(std::span<const RgbdFrame> frames, std::size_t max_count) {
    std::vector<const RgbdFrame*> samples(std::min(frames.size(), max_count));
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = &frames[i * frames.size() / samples.size()];
    return samples;
}

/// Returns the variance of one channel of one image, from the most static parts of successive samples.
float estimate_noise_variance(BackgroundSamples samples, const BackgroundOptions& options) {
    // A squared colour distance sums the noise of three channels in two images.
    constexpr int kVariancesPerDistance = 6;
    const int run_length = options.noise_run_length_px;
    const auto [width, height] = samples[0]->size();
    std::vector<float> distances(width);
    std::vector<float> variances;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        for (int y = 0; y < height; y += 1 + height / options.noise_row_count) {
            compute_squared_colour_distances(samples[i - 1]->colour, samples[i]->colour, y, distances);
            for (int x = 0; x + run_length <= width; x += run_length) {
                variances.push_back(std::accumulate(&distances[x], &distances[x] + run_length, 0.0F) /
                                    static_cast<float>(run_length * kVariancesPerDistance));
            }
        }
    }
    return std::clamp(math::compute_quantile(variances, options.noise_quantile), options.min_noise_variance,
                      options.max_noise_variance);
}

/// Edges present in every sample belong to the background. Camera shake makes them flicker, so they raise the
/// tolerance.
Image<float> compute_colour_tolerance(BackgroundSamples samples, float noise_variance,
                                      const BackgroundOptions& options) {
    Mask min_contrast(samples[0]->size(), 255);
    cv::Mat minimum = analysis::as_mat(min_contrast);
    for (const RgbdFrame* sample : samples) {
        minimum =
            cv::min(minimum, analysis::as_mat(analysis::apply_morphology(sample->colour[1], cv::MORPH_GRADIENT, 1)));
    }
    const float flat_tolerance = options.tolerance_noise_weight * noise_variance + options.tolerance_offset;
    return map_pixels(min_contrast,
                      [flat_tolerance, edge_weight = options.tolerance_edge_weight](std::uint8_t contrast) {
                          return flat_tolerance + edge_weight * static_cast<float>(contrast * contrast);
                      });
}

/// Writes row `y` of each sample's cost of being the background.
LUME_VECTORISED void compute_sample_cost_row(BackgroundSamples samples, const Image<float>& tolerances, int y,
                                             std::span<Mask> costs, const BackgroundOptions& shared_options) {
    // A local copy cannot alias the outputs, which would prevent vectorisation.
    const BackgroundOptions options = shared_options;
    const int sample_count = static_cast<int>(samples.size());
    const int width = tolerances.width();
    const float* tolerance = &tolerances(0, y);
    Image<float> support({width, sample_count});
    // Row sample_count * i + j holds the probability that sample i occludes the surface of sample j.
    Image<float> occlusions({width, sample_count * sample_count});
    std::vector<float> distances(width);
    std::vector<float> depth_scores(width);
    std::vector<float> agreement(width);
    for (int i = 0; i < sample_count; ++i) {
        for (int j = 0; j < i; ++j) {
            compute_squared_colour_distances(samples[i]->colour, samples[j]->colour, y, distances);
            compute_depth_scores(samples[i]->depth, samples[j]->depth, y, depth_scores);
            float* i_occludes_j = &occlusions(0, sample_count * i + j);
            float* j_occludes_i = &occlusions(0, sample_count * j + i);
            for (int x = 0; x < width; ++x) {
                const float similarity = options.colour_similarity(distances[x] / tolerance[x]);
                const float colour_weight = 1 - options.same_colour_discount * similarity;
                i_occludes_j[x] = colour_weight * options.occlusion(depth_scores[x]);
                j_occludes_i[x] = colour_weight * options.occlusion(-depth_scores[x]);
                agreement[x] = similarity * options.depth_similarity(std::abs(depth_scores[x]));
            }
            for (const int row : {i, j}) {
                std::ranges::transform(support.row(row), agreement, &support(0, row), std::plus());
            }
        }
    }
    const LinearRamp lack_of_support(static_cast<float>(sample_count - 1), 0);
    constexpr LinearRamp kSaturate(0, 1);
    const float bonus_per_sample = options.full_support_bonus / static_cast<float>(sample_count);
    std::vector<float> max_occlusion(width);
    for (int i = 0; i < sample_count; ++i) {
        const float* own_support = &support(0, i);
        std::ranges::fill(max_occlusion, 0);
        for (int j = 0; j < sample_count; ++j) {
            const float* occlusion = &occlusions(0, sample_count * i + j);
            const float* other_support = &support(0, j);
            for (int x = 0; x < width; ++x) {
                // An unsupported sample j may be a stereo mismatch, increasingly so as more samples agree with i.
                const float min_weight = options.unsupported_occlusion_weight * lack_of_support(own_support[x]);
                const float weight = min_weight + (1 - min_weight) * kSaturate(other_support[x]);
                max_occlusion[x] = std::max(max_occlusion[x], occlusion[x] * weight);
            }
        }
        std::uint8_t* cost = &costs[i](0, y);
        for (int x = 0; x < width; ++x) {
            cost[x] = static_cast<std::uint8_t>(options.base_cost + options.occlusion_cost * max_occlusion[x] -
                                                options.first_support_bonus * std::min(own_support[x], 1.0F) -
                                                bonus_per_sample * own_support[x]);
        }
    }
}

/// Copies the sample of minimum cost into each pixel of row `y` of `plate`.
LUME_VECTORISED void select_plate_row(BackgroundSamples samples, std::span<const Mask> costs, int y, RgbdFrame& plate) {
    const int width = plate.size().width;
    std::vector<std::uint8_t> min_costs(costs[0].row(y).begin(), costs[0].row(y).end());
    std::vector<std::uint8_t> best_samples(width);
    for (std::size_t i = 1; i < samples.size(); ++i) {
        const std::span cost = costs[i].row(y);
        for (int x = 0; x < width; ++x) {
            best_samples[x] = cost[x] < min_costs[x] ? static_cast<std::uint8_t>(i) : best_samples[x];
        }
        std::ranges::transform(min_costs, cost, min_costs.begin(), std::ranges::min);
    }
    const std::size_t row_offset = static_cast<std::size_t>(y) * width;
    for (int x = 0; x < width; ++x) {
        const RgbdFrame& source = *samples[best_samples[x]];
        const std::size_t pixel = row_offset + x;
        const Rgb8 colour(source.colour[0][pixel], source.colour[1][pixel], source.colour[2][pixel]);
        plate.depth.disparity[pixel] = source.depth.disparity[pixel];
        plate.depth.sigma[pixel] = source.depth.sigma[pixel];
        for (int channel = 0; channel < 3; ++channel) plate.colour[channel][pixel] = colour[channel];
    }
}

/// Replaces row `y` of the plate with the weighted mean of the samples that agree with it, and writes its support.
LUME_VECTORISED void average_plate_row(BackgroundSamples samples, int y, BackgroundModel& background,
                                       const BackgroundOptions& options) {
    // Just under one half, so that rounding error in a mean of 255 cannot overflow.
    constexpr float kRoundingOffset = 0.49F;
    const LinearRamp colour_similarity = options.colour_similarity;
    const LinearRamp depth_similarity = options.depth_similarity;
    RgbdFrame& plate = background.plate;
    const int width = plate.size().width;
    std::vector<float> distances(width);
    std::vector<float> weights(width);
    std::vector<float> depth_scores(width);
    Image<float> colour_sums({width, 3});
    std::vector<float> disparity_sums(width);
    std::vector<float> precision_sums(width);
    const std::span weight_sums = background.support.row(y);
    std::ranges::fill(weight_sums, 0);
    const float* tolerance = &background.colour_tolerance(0, y);
    for (const RgbdFrame* sample : samples) {
        compute_squared_colour_distances(sample->colour, plate.colour, y, distances);
        compute_depth_scores(sample->depth, plate.depth, y, depth_scores);
        for (int x = 0; x < width; ++x) {
            weights[x] = colour_similarity(distances[x] / tolerance[x]) * depth_similarity(std::abs(depth_scores[x]));
            weight_sums[x] += weights[x];
        }
        for (int channel = 0; channel < 3; ++channel) {
            const std::uint8_t* colour = &sample->colour[channel](0, y);
            float* sums = &colour_sums(0, channel);
            for (int x = 0; x < width; ++x) sums[x] += weights[x] * static_cast<float>(colour[x]);
        }
        const float* disparity = &sample->depth.disparity(0, y);
        const float* sigma = &sample->depth.sigma(0, y);
        for (int x = 0; x < width; ++x) {
            const float precision = weights[x] / (sigma[x] * sigma[x]);
            disparity_sums[x] += precision * disparity[x];
            precision_sums[x] += precision;
        }
    }
    for (int channel = 0; channel < 3; ++channel) {
        std::ranges::transform(
            colour_sums.row(channel), weight_sums, &plate.colour[channel](0, y),
            [](float sum, float weight) { return static_cast<std::uint8_t>(sum / weight + kRoundingOffset); });
    }
    for (int x = 0; x < width; ++x) {
        plate.depth.disparity(x, y) = disparity_sums[x] / precision_sums[x];
        // The samples match the same texture, so their errors are correlated and averaging does not reduce sigma.
        plate.depth.sigma(x, y) = std::sqrt(weight_sums[x] / precision_sums[x]);
        // Support excludes the selected sample itself.
        weight_sums[x] -= 1;
    }
}

}  // namespace

BackgroundModel estimate_background(std::span<const RgbdFrame> frames, const BackgroundOptions& options) {
    const std::vector<const RgbdFrame*> samples = select_samples(frames, options.max_sample_count);
    const Size size = frames[0].size();
    const float noise_variance = estimate_noise_variance(samples, options);
    BackgroundModel background{.plate = frames[0],
                               .support = Image<float>(size),
                               .colour_tolerance = compute_colour_tolerance(samples, noise_variance, options),
                               .noise_sigma = std::sqrt(noise_variance),
                               .sample_costs = std::vector<Mask>(samples.size(), Mask(size))};
    std::vector<Mask>& costs = background.sample_costs;
    parallel_for(size.height,
                 [&](int y) { compute_sample_cost_row(samples, background.colour_tolerance, y, costs, options); });
    parallel_for(static_cast<int>(costs.size()),
                 [&](int i) { costs[i] = analysis::apply_box_filter(costs[i], options.cost_filter_radius_px); });
    parallel_for(size.height, [&](int y) {
        select_plate_row(samples, costs, y, background.plate);
        average_plate_row(samples, y, background, options);
    });
    return background;
}

void refine_background(std::span<const RgbdFrame> frames, const AppearanceModel& appearance,
                       BackgroundModel& background, const BackgroundOptions& options) {
    const std::vector<const RgbdFrame*> samples = select_samples(frames, options.max_sample_count);
    const Size size = frames[0].size();
    parallel_for(size.height, [&](int y) {
        for (int x = 0; x < size.width; ++x) {
            if (appearance.get_colour_log_odds(background.plate, x, y) < options.min_refinement_log_odds) continue;
            for (std::size_t i = 0; i < samples.size(); ++i) {
                std::uint8_t& cost = background.sample_costs[i](x, y);
                const float log_odds = appearance.get_colour_log_odds(*samples[i], x, y);
                const float signed_confidence =
                    options.appearance_confidence(log_odds) - options.appearance_confidence(-log_odds);
                cost = cv::saturate_cast<std::uint8_t>(static_cast<float>(cost) +
                                                       options.appearance_cost * signed_confidence);
            }
        }
        select_plate_row(samples, background.sample_costs, y, background.plate);
        average_plate_row(samples, y, background, options);
    });
}

}  // namespace lume::shapetime
