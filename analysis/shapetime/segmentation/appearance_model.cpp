#include "analysis/shapetime/segmentation/appearance_model.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace lume::shapetime {
namespace {

/// Applies a [1 2 1] / 4 filter along the histogram axis that has `bin_count` bins, `stride` elements apart.
void smooth_histogram_axis(std::vector<float>& counts, int stride, int bin_count) {
    const std::vector<float> source = counts;
    for (int i = 0; i < std::ssize(counts); ++i) {
        const int bin = i / stride % bin_count;
        counts[i] =
            (source[bin > 0 ? i - stride : i] + 2 * source[i] + source[bin + 1 < bin_count ? i + stride : i]) / 4;
    }
}

std::vector<float> tabulate_log_odds(const std::array<std::vector<float>, 2>& counts, float prior_sample_count,
                                     float probability_floor) {
    const auto& [background_counts, subject_counts] = counts;
    const float background_scale = 1 / std::ranges::fold_left(background_counts, prior_sample_count, std::plus());
    const float subject_scale = 1 / std::ranges::fold_left(subject_counts, prior_sample_count, std::plus());
    std::vector<float> log_odds(subject_counts.size());
    for (std::size_t bin = 0; bin < log_odds.size(); ++bin) {
        log_odds[bin] = std::log((subject_counts[bin] * subject_scale + probability_floor) /
                                 (background_counts[bin] * background_scale + probability_floor));
    }
    return log_odds;
}

}  // namespace

AppearanceModel::AppearanceModel(float min_disparity_px, float max_disparity_px, const AppearanceOptions& options)
    : options_(options), disparity_ramp_(min_disparity_px, std::max(max_disparity_px, min_disparity_px + 1)) {
    colour_histogram_.counts.fill(std::vector<float>(std::size_t{1} << (3 * options.colour_bit_count)));
    disparity_histogram_.counts.fill(std::vector<float>(options.disparity_bin_count));
}

void AppearanceModel::add_sample(const RgbdFrame& frame, int x, int y, PixelClass pixel_class) {
    colour_histogram_.counts[std::to_underlying(pixel_class)][get_colour_bin(frame, x, y)] += 1;
    disparity_histogram_.counts[std::to_underlying(pixel_class)][get_disparity_bin(frame, x, y)] += 1;
}

void AppearanceModel::compute_log_odds() {
    const int axis_bin_count = 1 << options_.colour_bit_count;
    for (std::vector<float>& counts : colour_histogram_.counts) {
        for (const int stride : {1, axis_bin_count, axis_bin_count * axis_bin_count}) {
            smooth_histogram_axis(counts, stride, axis_bin_count);
        }
    }
    for (std::vector<float>& counts : disparity_histogram_.counts) {
        smooth_histogram_axis(counts, 1, options_.disparity_bin_count);
    }
    colour_histogram_.log_odds =
        tabulate_log_odds(colour_histogram_.counts, options_.prior_sample_count, options_.colour_probability_floor);
    disparity_histogram_.log_odds = tabulate_log_odds(disparity_histogram_.counts, options_.prior_sample_count,
                                                      options_.disparity_probability_floor);
}

}  // namespace lume::shapetime
