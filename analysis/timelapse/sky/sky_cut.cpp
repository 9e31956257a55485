#include "analysis/timelapse/sky/sky_cut.h"
#include "analysis/common/opencv_view.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "analysis/timelapse/encode/srgb_codes.h"
#include "analysis/timelapse/sky/grid_cut.h"

namespace lume::timelapse {
namespace {

int quantise_cut_cost(float cost) {
    constexpr float kStepsPerUnit = 1000;
    return static_cast<int>(cost * kStepsPerUnit);
}

/// Returns 255 for the exposed pixels, as SkyCutOptions defines them.
Image<std::uint8_t> find_exposed_pixels(const Image<int>& seed_labels, const Image<float>& edge_confidence,
                                        const SkyCutOptions& options) {
    Image<float> closed(seed_labels.size());
    cv::morphologyEx(analysis::as_mat(edge_confidence), analysis::as_mat(closed), cv::MORPH_CLOSE,
                     cv::Mat::ones(1, 2 * options.closing_radius_pixels + 1, CV_8U));
    Image<std::uint8_t> is_exposed(seed_labels.size());
    for (int x = 0; x < is_exposed.width(); ++x) {
        int previous_label = 0;
        bool is_occluded = false;
        for (int y = 0; y < is_exposed.height(); ++y) {
            const int label = seed_labels(x, y);
            if (label != 0 && std::exchange(previous_label, label) != label) is_occluded = false;
            is_occluded |= closed(x, y) > options.min_occluding_confidence;
            is_exposed(x, y) = is_occluded ? 0 : 255;
        }
    }
    return is_exposed;
}

Image<std::uint8_t> select_seed_pixels(const Image<std::uint8_t>& mask, const Image<int>& seed_labels) {
    Image<std::uint8_t> selection(mask.size());
    analysis::as_mat(mask).copyTo(analysis::as_mat(selection), analysis::as_mat(seed_labels) != 0);
    return selection;
}

/// Returns 255 where an edge would be a possible ridge, as SkyCutOptions defines it.
Image<std::uint8_t> find_possible_ridges(const LogColourImage& mean, const LogColourImage& sky_colours,
                                         const SkyCutOptions& options) {
    // A cloud's shaded side is redder than a clear sky, and a hill in haze may be too, so red alone decides nothing.
    const auto get_brightness = [](glm::vec3 colour) {
        return std::max(average_channels(colour), (colour.g + colour.b) / 2);
    };
    const int offset = options.side_offset_pixels;
    Image<std::uint8_t> is_ridge(mean.size());
    for (int y = 3 * offset; y + offset < mean.height(); ++y) {
        for (int x = 0; x < mean.width(); ++x) {
            const glm::vec3 sky = sky_colours(x, y - offset);
            const float step = get_brightness(mean(x, y + offset) - sky);
            const float sky_step = std::min(average_channels(sky - sky_colours(x, y - 3 * offset)), 0.0F);
            is_ridge(x, y) = step - sky_step < -options.min_ridge_step ? 255 : 0;
        }
    }
    return is_ridge;
}

bool is_edge_horizontal(const LogColourImage& mean, int x, int y, float max_slope) {
    const glm::vec3 dx = mean(std::min(x + 1, mean.width() - 1), y) - mean(std::max(x - 1, 0), y);
    const glm::vec3 dy = mean(x, std::min(y + 1, mean.height() - 1)) - mean(x, std::max(y - 1, 0));
    return glm::length(dx) < max_slope * glm::length(dy);
}

/// Returns the edge consistency of `evidence`, reduced at horizontal edges that have the same colour on both sides.
Image<float> suppress_stepless_edges(const SkyEvidence& evidence, const SkyCutOptions& options) {
    const LogColourImage& mean = evidence.mean;
    const int offset = options.side_offset_pixels;
    Image<float> consistency = evidence.edge_consistency;
    for (int y = 3 * offset; y + offset < mean.height(); ++y) {
        for (int x = 0; x < mean.width(); ++x) {
            if (consistency(x, y) <= 0 || !is_edge_horizontal(mean, x, y, options.max_horizontal_slope)) continue;
            const glm::vec3 step = mean(x, y + offset) - 2.0F * mean(x, y - offset) + mean(x, y - 3 * offset);
            const glm::vec3 difference = mean(x, y + offset) - mean(x, y - offset);
            const float squared_step =
                std::min(average_channels(step * step), average_channels(difference * difference));
            consistency(x, y) *= glm::smoothstep(options.min_step, options.max_step, std::sqrt(squared_step));
        }
    }
    return consistency;
}

/// Clears the connected components of `mask` that contain no non-zero pixel of `seeds`.
void remove_unseeded_components(Image<std::uint8_t>& mask, const Image<std::uint8_t>& seeds) {
    Image<int> labels(mask.size());
    std::vector<bool> is_seeded(cv::connectedComponents(analysis::as_mat(mask), analysis::as_mat(labels), 4));
    for (std::size_t pixel = 0; pixel < mask.size().area(); ++pixel) {
        if (seeds[pixel] != 0) is_seeded[labels[pixel]] = true;
    }
    for (std::size_t pixel = 0; pixel < mask.size().area(); ++pixel) {
        if (!is_seeded[labels[pixel]]) mask[pixel] = 0;
    }
}

}  // namespace

Image<std::uint8_t> cut_sky_region(const SkyEvidence& evidence, const SkyCutOptions& options) {
    const LogColourImage& mean = evidence.mean;
    const Image<int>& seed_labels = evidence.seed_labels;
    const Image<float> edge_consistency = suppress_stepless_edges(evidence, options);
    const Size size = mean.size();
    const auto to_confidence = [&](float consistency) {
        return glm::smoothstep(options.min_consistency, options.max_consistency, consistency);
    };
    // The sky's colour identifies ridges, and they occlude more of the seeds, so exposure is computed twice.
    Image<float> edge_confidence = map_pixels(edge_consistency, to_confidence);
    const Image<std::uint8_t> colour_sources =
        select_seed_pixels(find_exposed_pixels(seed_labels, edge_confidence, options), seed_labels);
    if (!std::ranges::contains(colour_sources.pixels(), 255)) return Image<std::uint8_t>(size);
    const LogColourImage sky_colours =
        map_pixels(analysis::find_nearest_nonzero_pixels(colour_sources), [&](int pixel) { return mean[pixel]; });
    const Image<std::uint8_t> is_ridge = find_possible_ridges(mean, sky_colours, options);
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
        if (is_ridge[pixel] != 0) edge_confidence[pixel] = to_confidence(options.ridge_gain * edge_consistency[pixel]);
    }
    const Image<float> outline_confidence = map_pixels(evidence.outline_consistency, [&](float consistency) {
        return glm::smoothstep(options.min_outline_consistency, options.max_outline_consistency, consistency);
    });
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel)
        edge_confidence[pixel] = std::max(edge_confidence[pixel], outline_confidence[pixel]);
    const Image<std::uint8_t> is_exposed = find_exposed_pixels(seed_labels, edge_confidence, options);

    const auto get_unary_cost = [&](int x, int y) {
        const glm::vec3 excess = mean(x, y) - sky_colours(x, y);
        float ground_cost = -options.unseeded_cost;
        if (seed_labels(x, y) != 0)
            ground_cost = is_exposed(x, y) != 0 ? options.exposed_seed_cost : options.occluded_seed_cost;
        else if (is_exposed(x, y) != 0 && evidence.is_textured(x, y) != 0 && excess.b > options.min_cloud_blue_excess)
            ground_cost = options.moving_cloud_cost;
        const bool may_be_cloud_edge = is_ridge(x, y) == 0 && excess.r > options.min_cloud_red_excess &&
                                       is_edge_horizontal(mean, x, y, options.max_horizontal_slope);
        const float sky_cost = edge_confidence(x, y) * (may_be_cloud_edge ? options.cloud_edge_weight : 1);
        return quantise_cut_cost(ground_cost - std::max(sky_cost, outline_confidence(x, y)));
    };
    const auto get_boundary_cost = [&](int x, int y) {
        const float confidence = edge_confidence(std::clamp(x, 0, size.width - 1), std::clamp(y, 0, size.height - 1));
        return quantise_cut_cost(std::lerp(options.smooth_boundary_cost, options.edge_boundary_cost, confidence));
    };
    Image<GridCutCosts> costs(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            costs(x, y) = {.unary = get_unary_cost(x, y),
                           .boundary = {get_boundary_cost(x - 1, y), get_boundary_cost(x + 1, y),
                                        get_boundary_cost(x, y - 1) + quantise_cut_cost(options.overhang_cost),
                                        get_boundary_cost(x, y + 1)}};
        }
    }
    Image<std::uint8_t> mask = solve_grid_cut(costs);
    remove_unseeded_components(mask, select_seed_pixels(is_exposed, seed_labels));
    return mask;
}

}  // namespace lume::timelapse
