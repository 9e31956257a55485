#include "analysis/timelapse/shade_prior/airlight.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// Returns the log of the darkest colour around one grid cell, or nothing if it has too few valid pixels.
std::optional<glm::vec3> measure_dark_colour(const Image<ProfileSummary>& summaries, int column, int row,
                                             const AirlightOptions& options) {
    constexpr int kSamplesPerRow = 640;
    const Size grid = options.grid_size;
    const int stride = std::max(summaries.width() / kSamplesPerRow, 1);
    const int left = std::max(column - 1, 0) * summaries.width() / grid.width;
    const int right = std::min(column + 2, grid.width) * summaries.width() / grid.width;
    std::vector<glm::vec3> colours;
    for (int y = row * summaries.height() / grid.height; y < (row + 1) * summaries.height() / grid.height;
         y += stride) {
        for (int x = left; x < right; x += stride) {
            if (summaries(x, y).weight == 1) colours.push_back(summaries(x, y).log_dim);
        }
    }
    const float cell_area = static_cast<float>(summaries.size().area()) / static_cast<float>(grid.area());
    if (static_cast<float>(colours.size() * stride * stride) <= options.min_coverage * cell_area) return {};
    return compute_colour_quantile(colours, options.dark_quantile);
}

}  // namespace

Image<glm::vec3> estimate_airlight(const Image<ProfileSummary>& summaries, glm::vec3 skylight_offset,
                                   const AirlightOptions& options) {
    const auto to_intensity = [&](glm::vec3 log_colour) {
        return glm::max(glm::exp(log_colour) - skylight_offset, 0.0F);
    };
    Image<glm::vec3> grid(options.grid_size, glm::vec3(0));
    parallel_for(grid.width(), [&](int column) {
        std::optional<glm::vec3> darkest_above;
        int first_unset_row = 0;
        for (int row = 0; row < grid.height(); ++row) {
            if (const auto dark = measure_dark_colour(summaries, column, row, options))
                darkest_above = glm::min(darkest_above.value_or(*dark), *dark);
            // The rows above the first measured cell take its value.
            for (; darkest_above && first_unset_row <= row; ++first_unset_row)
                grid(column, first_unset_row) = options.dark_fraction * to_intensity(*darkest_above);
        }
    });
    Image<glm::vec3> airlight =
        analysis::resize_image(analysis::apply_box_filter(grid, 1), summaries.size(), cv::INTER_LINEAR);
    parallel_for(airlight.height(), [&](int y) {
        for (int x = 0; x < airlight.width(); ++x) {
            const ProfileSummary& summary = summaries(x, y);
            const glm::vec3 log_darkest = glm::min(glm::min(summary.log_dim, summary.log_bright), summary.log_mean);
            airlight(x, y) = glm::min(airlight(x, y), options.max_pixel_fraction * to_intensity(log_darkest));
        }
    });
    return airlight;
}

void remove_airlight(ProfileSummary& summary, glm::vec3 airlight, const AirlightOptions& options) {
    constexpr float kRangeEpsilon = 0.01F;
    const auto get_range = [&] {
        return std::max(average_channels(summary.log_bright - summary.log_dim), 0.0F) + kRangeEpsilon;
    };
    const float hazy_range = get_range();
    for (glm::vec3* colour : {&summary.log_bright, &summary.log_dim, &summary.log_mean})
        *colour = glm::log(glm::exp(*colour) - airlight);
    // The jump gets only the root of the gain in contrast, because the noise grows by all of it.
    summary.log_jump *= std::sqrt(std::clamp(get_range() / hazy_range, 1.0F, options.max_contrast_gain));
}

}  // namespace lume::timelapse
