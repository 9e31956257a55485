#include "analysis/timelapse/sky/sky_mask.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "analysis/common/opencv_view.h"
#include "analysis/timelapse/encode/srgb_codes.h"
#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/media/image/image_io.h"

namespace lume::timelapse {
namespace {

LogColourImage to_log_colour(const Image<Rgb8>& image, float log_offset) {
    std::array<float, kSrgbCodeCount> table{};
    for (int code = 0; code < kSrgbCodeCount; ++code)
        table[code] = std::log(static_cast<float>(code) / 255 + log_offset);
    return map_pixels(image, [&](Rgb8 colour) { return glm::vec3(table[colour.r], table[colour.g], table[colour.b]); });
}

/// Large where most frames have an edge or texture. Small for a smooth gradient and for a transient cloud.
Image<float> measure_persistent_edge_strength(std::span<const LogColourImage> frames, const SkyMaskOptions& options) {
    const Size size = frames.front().size();
    std::vector<LogColourImage> bands(frames.size(), LogColourImage(size));
    parallel_for(static_cast<int>(frames.size()), [&](int i) {
        cv::Mat band = analysis::as_mat(bands[i]);
        cv::Mat low_pass;
        cv::GaussianBlur(analysis::as_mat(frames[i]), band, {3, 3}, options.band_pass_sigma_pixels);
        cv::blur(band, low_pass, {options.band_pass_box_pixels, options.band_pass_box_pixels}, {-1, -1},
                 cv::BORDER_REPLICATE);
        band -= low_pass;
    });
    Image<float> strength(size);
    const auto count = static_cast<float>(frames.size());
    parallel_for(size.height - 2, [&](int row) {
        const int y = row + 1;
        for (int x = 1; x + 1 < size.width; ++x) {
            float root_sum = 0;
            for (const LogColourImage& band : bands) {
                const glm::vec3 dx = (band(x + 1, y) - band(x - 1, y)) * 0.5F;
                const glm::vec3 dy = (band(x, y + 1) - band(x, y - 1)) * 0.5F;
                root_sum += std::sqrt(std::sqrt(average_channels(dx * dx + dy * dy)));
            }
            // The power mean of exponent 1/2 is insensitive to a strong gradient in a few frames.
            strength(x, y) = root_sum * root_sum / (count * count);
        }
    });
    return strength;
}

struct SmoothRegion {
    int area = 0;
    int top_row = std::numeric_limits<int>::max();
    /// Over the pixels that are not black.
    math::WeightedMean<glm::vec3> log_colour;
    bool is_sky = false;
};

/// Connected components of the smooth pixels. Label 0 is the textured remainder of the image.
struct SkySegmentation {
    Image<int> labels;
    std::vector<SmoothRegion> regions;

    [[nodiscard]] Image<std::uint8_t> make_mask() const {
        return map_pixels(labels,
                          [&](int label) { return static_cast<std::uint8_t>(regions[label].is_sky ? 255 : 0); });
    }
};

SkySegmentation segment_smooth_regions(const Image<float>& edge_strength, const LogColourImage& mean,
                                       const SkyMaskOptions& options) {
    const float log_black = std::log(options.log_offset + options.black_level);
    std::vector<float> upper_half_strengths;
    for (std::size_t pixel = 0; pixel < edge_strength.size().area() / 2; ++pixel) {
        if (average_channels(mean[pixel]) > log_black) upper_half_strengths.push_back(edge_strength[pixel]);
    }
    const float threshold =
        std::clamp(options.smoothness_gain * math::compute_quantile(upper_half_strengths, options.smoothness_quantile),
                   options.min_smoothness_threshold, options.max_smoothness_threshold);
    cv::Mat is_smooth = analysis::as_mat(edge_strength) < threshold;
    cv::rectangle(is_smooth, {0, 0, is_smooth.cols, is_smooth.rows}, 0);
    cv::erode(is_smooth, is_smooth, cv::Mat());
    Image<int> labels(edge_strength.size());
    std::vector<SmoothRegion> regions(cv::connectedComponents(is_smooth, analysis::as_mat(labels), 4));
    for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x) {
            SmoothRegion& region = regions[labels(x, y)];
            ++region.area;
            region.top_row = std::min(region.top_row, y);
            if (average_channels(mean(x, y)) > log_black) region.log_colour.add(mean(x, y));
        }
    }
    return {std::move(labels), std::move(regions)};
}

/// Marks as sky the large regions near the top that are bluer or brighter than the textured remainder.
void select_sky_seeds(SkySegmentation& segmentation, const SkyMaskOptions& options) {
    const Size size = segmentation.labels.size();
    const glm::vec3 ground_colour = segmentation.regions[0].log_colour.get_mean();
    const std::span<SmoothRegion> regions = std::span(segmentation.regions).subspan(1);
    const auto compute_score = [&](const SmoothRegion& region) {
        const glm::vec3 excess = region.log_colour.get_mean() - ground_colour;
        const bool is_mostly_non_black = 2 * region.log_colour.total_weight > static_cast<float>(region.area);
        const bool is_candidate = is_mostly_non_black &&
                                  region.area > static_cast<int>(size.area() / options.seed_area_divisor) &&
                                  region.top_row < size.height / options.seed_top_divisor;
        return is_candidate
                   ? excess.b - excess.r +
                         std::min(average_channels(excess), options.brightness_weight * average_channels(excess))
                   : -1;
    };
    float best_score = 0;
    for (const SmoothRegion& region : regions) best_score = std::max(best_score, compute_score(region));
    const float min_score = std::max(options.min_seed_score, options.min_relative_seed_score * best_score);
    int top_row = size.height;
    for (const SmoothRegion& region : regions) {
        if (compute_score(region) > min_score) top_row = std::min(top_row, region.top_row);
    }
    const int max_top_row = top_row + size.height / options.seed_top_spread_divisor;
    for (SmoothRegion& region : regions)
        region.is_sky = compute_score(region) > min_score && region.top_row <= max_top_row;
}

float compute_rms_difference(glm::vec3 a, glm::vec3 b) {
    return std::sqrt(average_channels((a - b) * (a - b)));
}

/// The largest colour difference from `mean` at `from` along the line segment to `to`.
float measure_segment_contrast(const LogColourImage& mean, glm::ivec2 from, glm::ivec2 to) {
    const int step_count = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    float contrast = 0;
    for (int step = 1; step < step_count; ++step) {
        const glm::ivec2 point = from + (to - from) * step / step_count;
        contrast = std::max(contrast, compute_rms_difference(mean(point.x, point.y), mean(from.x, from.y)));
    }
    return contrast;
}

/// Marks as sky the regions whose colour matches the nearest sky pixel's in all `frames`, and which an occluder of
/// another colour separates from it. Pixels are weighted by the inverse fourth power of that distance, so the part of
/// a region nearest to the sky dominates.
void add_similar_regions(SkySegmentation& segmentation, std::span<const LogColourImage> frames,
                         const LogColourImage& mean, const SkyMaskOptions& options) {
    const Image<int> nearest_sky = analysis::find_nearest_nonzero_pixels(segmentation.make_mask());
    auto& [labels, regions] = segmentation;
    const int width = labels.width();
    std::vector<math::WeightedMean<float>> differences(regions.size());
    std::vector<math::WeightedMean<float>> occluder_contrasts(regions.size());
    for (int pixel = 0; pixel < static_cast<int>(labels.size().area()); ++pixel) {
        if (labels[pixel] == 0 || regions[labels[pixel]].is_sky) continue;
        const int sky_pixel = nearest_sky[pixel];
        math::WeightedMean<float> squared_difference;
        for (const LogColourImage& frame : frames) {
            const glm::vec3 delta = frame[pixel] - frame[sky_pixel];
            squared_difference.add(average_channels(delta * delta));
        }
        const glm::ivec2 position(pixel % width, pixel / width);
        const glm::ivec2 sky_position(sky_pixel % width, sky_pixel / width);
        const glm::vec2 offset(position - sky_position);
        const float weight = 1 / (glm::dot(offset, offset) * glm::dot(offset, offset));
        const float difference = std::sqrt(squared_difference.get_mean());
        differences[labels[pixel]].add(difference, weight);
        if (difference < options.max_similar_difference)
            occluder_contrasts[labels[pixel]].add(measure_segment_contrast(mean, sky_position, position), weight);
    }
    for (std::size_t i = 1; i < regions.size(); ++i) {
        const float difference = differences[i].get_mean(1);
        regions[i].is_sky |= difference < options.max_similar_difference &&
                             occluder_contrasts[i].get_mean() > options.min_occluder_contrast_ratio * difference;
    }
}

void extend_sky_to_borders(Image<std::uint8_t>& mask, int border_divisor) {
    const int margin = std::max(mask.width(), mask.height()) / border_divisor;
    if (2 * margin >= std::min(mask.width(), mask.height())) return;
    for (int y = 0; y < mask.height(); ++y) {
        const std::span<std::uint8_t> row = mask.row(y);
        if (row[margin] == 255) std::ranges::fill(row.first(margin), 255);
        if (row[row.size() - 1 - margin] == 255) std::ranges::fill(row.last(margin), 255);
    }
}

}  // namespace

Image<std::uint8_t> detect_sky_mask(const ReferenceFrames& reference, const SkyMaskOptions& options) {
    std::vector<LogColourImage> frames;
    LogColourImage mean(reference.thumbnails.front().size());
    for (const Image<Rgb8>& thumbnail : reference.thumbnails) {
        frames.push_back(to_log_colour(thumbnail, options.log_offset));
        analysis::as_mat(mean) += analysis::as_mat(frames.back()) / static_cast<double>(reference.thumbnails.size());
    }
    const Image<float> edge_strength = measure_persistent_edge_strength(frames, options);
    SkySegmentation segmentation = segment_smooth_regions(edge_strength, mean, options);
    select_sky_seeds(segmentation, options);
    if (std::ranges::none_of(segmentation.regions, &SmoothRegion::is_sky))
        return Image<std::uint8_t>(reference.mean.size());
    Image<float> edge_consistency =
        measure_edge_consistency(frames, mean, segmentation.make_mask(), options.static_edges);
    for (int iteration = 0; iteration < options.similarity_iteration_count; ++iteration)
        add_similar_regions(segmentation, frames, mean, options);

    Image<std::uint8_t> thin_structures(mean.size());
    analysis::as_mat(thin_structures)
        .setTo(255, (analysis::as_mat(edge_consistency) > options.min_thin_structure_consistency) &
                        (analysis::as_mat(edge_strength) > options.min_thin_structure_strength));
    analysis::as_mat(thin_structures).setTo(255, analysis::as_mat(edge_strength) > options.max_cloud_strength);
    const Image<int>& labels = segmentation.labels;
    const Image<std::uint8_t> coarse_mask = cut_sky_region(
        {.mean = std::move(mean),
         .seed_labels = map_pixels(labels, [&](int label) { return segmentation.regions[label].is_sky ? label : 0; }),
         .is_textured = map_pixels(labels, [](int label) { return static_cast<std::uint8_t>(label == 0); }),
         .edge_consistency = std::move(edge_consistency),
         .outline_consistency = measure_outline_consistency(frames, options.static_edges)},
        options.cut);
    Image<std::uint8_t> mask = trace_skyline(coarse_mask, thin_structures, reference.period_means, options.skyline);
    extend_sky_to_borders(mask, options.border_divisor);
    return mask;
}

Image<std::uint8_t> convert_user_sky_mask(const Image<Rgb8>& user_mask, Size frame_size,
                                          const SkyMaskOptions& options) {
    if (!media::has_same_aspect_ratio(user_mask.size(), frame_size)) {
        throw Error("the sky mask is {}x{}, which does not have the aspect ratio of the {}x{} footage",
                    user_mask.width(), user_mask.height(), frame_size.width, frame_size.height);
    }
    const float code_range = options.user_mask_white_code - options.user_mask_black_code;
    return map_pixels(media::resample_image(user_mask, frame_size), [&](Rgb8 colour) {
        return quantise_to_rgb8(glm::vec3((average_channels(colour) - options.user_mask_black_code) / code_range)).r;
    });
}

}  // namespace lume::timelapse
