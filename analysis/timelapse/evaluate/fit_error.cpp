#include "analysis/timelapse/evaluate/fit_error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/timelapse/encode/srgb_codes.h"
#include "engine/core/parallel.h"
#include "engine/math/pca.h"
#include "engine/math/statistics.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

/// Returns up to `max_count` evenly spaced indices from 0 to `count` - 1, including both.
std::vector<int> select_evenly_spaced_indices(int count, int max_count) {
    std::vector<int> indices(std::min(count, max_count));
    for (int i = 1; i < std::ssize(indices); ++i) indices[i] = i * (count - 1) / static_cast<int>(indices.size() - 1);
    return indices;
}

/// The mean over the channels, in squared 8-bit codes.
float compute_squared_code_error(const scene::TimelapseEvaluator& sampler, int pixel, int width, Rgb8 observed) {
    const glm::vec3 residual =
        255.0F * sampler.compute_as_shot_colour(pixel % width, pixel / width) - glm::vec3(observed);
    return average_channels(residual * residual);
}

/// At least 1, since it is a divisor.
float compute_mean_sample_code(const BinnedSequence& sequence, std::span<const int> frames) {
    math::WeightedMean<double> mean;
    for (const int frame : frames) {
        for (const Rgb8 colour : sequence.frame_samples[frame]) mean.add(average_channels(colour));
    }
    return std::max(static_cast<float>(mean.get_mean()), 1.0F);
}

}  // namespace

FitError measure_fit_error(const BinnedSequence& sequence, const scene::TimelapseScene& scene, int max_frame_count) {
    FitError error{.frames = select_evenly_spaced_indices(scene.frame_count(), max_frame_count)};
    const float mean_code = compute_mean_sample_code(sequence, error.frames);
    error.per_frame.resize(error.frames.size());
    parallel_for(static_cast<int>(error.frames.size()), [&](int index) {
        const scene::TimelapseEvaluator sampler(scene, error.frames[index]);
        const std::vector<Rgb8>& observed = sequence.frame_samples[error.frames[index]];
        math::WeightedMean<float> squared_error;
        for (std::size_t i = 0; i < observed.size(); ++i) {
            const int pixel = sequence.sample_tiles[i / kTilePixels].pixels[i % kTilePixels];
            squared_error.add(compute_squared_code_error(sampler, pixel, scene.size().width, observed[i]));
        }
        error.per_frame[index] = std::sqrt(squared_error.get_mean()) / mean_code;
    });
    math::WeightedMean<float> squared_error;
    for (const float frame_error : error.per_frame) squared_error.add(frame_error * frame_error);
    error.overall = std::sqrt(squared_error.get_mean());
    return error;
}

Image<float> compute_error_map(const BinnedSequence& sequence, const scene::TimelapseScene& scene, int max_bin_count) {
    const std::vector<int> bins = select_evenly_spaced_indices(static_cast<int>(sequence.bins.size()), max_bin_count);
    Image<float> square_sums(scene.size());
    const std::span<const Tile> tiles = sequence.tile_store->tiles();
    parallel_for(static_cast<int>(tiles.size()), [&](int tile_index) {
        const TileProfiles profiles = sequence.tile_store->read_tile(tile_index);
        for (const int bin : bins) {
            const scene::TimelapseEvaluator sampler(scene, sequence.bins[bin].get_centre_frame());
            tiles[tile_index].for_each_pixel([&](int slot, int pixel) {
                if (sequence.sky_mask[pixel] != 0) return;
                square_sums[pixel] +=
                    compute_squared_code_error(sampler, pixel, square_sums.width(), profiles.get_colour(bin, slot));
            });
        }
    });
    return map_pixels(square_sums, [&](float sum) { return std::sqrt(sum / static_cast<float>(bins.size())); });
}

std::vector<float> compute_pca_errors(const BinnedSequence& sequence, std::span<const int> frames,
                                      int max_component_count) {
    const int frame_count = static_cast<int>(frames.size());
    const int sample_count = static_cast<int>(sequence.frame_samples.front().size());
    Image<float> codes({sample_count, frame_count});
    std::vector<double> residual_variances(std::min(max_component_count, frame_count - 1) + 1);
    for (int channel = 0; channel < 3; ++channel) {
        for (int row = 0; row < frame_count; ++row) {
            for (int i = 0; i < sample_count; ++i) codes(i, row) = sequence.frame_samples[frames[row]][i][channel];
        }
        const std::vector<double> variances = math::compute_principal_variances(codes.view());
        for (int k = 0; k < std::ssize(residual_variances); ++k)
            residual_variances[k] += std::reduce(variances.begin() + k, variances.end());
    }
    const float mean_code = compute_mean_sample_code(sequence, frames);
    return math::transform_to_vector(residual_variances, [&](double variance) {
        return static_cast<float>(std::sqrt(std::max(variance, 0.0) / (3 * sample_count))) / mean_code;
    });
}

}  // namespace lume::timelapse
