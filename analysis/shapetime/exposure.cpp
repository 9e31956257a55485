#include "analysis/shapetime/exposure.h"

#include <algorithm>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "shaders/shared/shape_model.h"

namespace lume::shapetime {
namespace {

ColourPlanes split_channels_with_gain(const cv::Mat& image, glm::vec3 gain) {
    cv::Mat lookup_tables(3, kByteValueCount, CV_8U);
    for (int code = 0; code < kByteValueCount; ++code) {
        const glm::vec3 matched = shared::apply_exposure_gain(glm::vec3(static_cast<float>(code) / 255), gain);
        for (int channel = 0; channel < 3; ++channel) {
            lookup_tables.at<std::uint8_t>(channel, code) = cv::saturate_cast<std::uint8_t>(255 * matched[channel]);
        }
    }
    ColourPlanes planes;
    for (int channel = 0; channel < 3; ++channel) {
        planes[channel] = Image<std::uint8_t>({image.cols, image.rows});
        cv::extractChannel(image, analysis::as_mat(planes[channel]), channel);
        cv::LUT(analysis::as_mat(planes[channel]), lookup_tables.row(channel), analysis::as_mat(planes[channel]));
    }
    return planes;
}

/// Returns the mode of `reference` / `image` in one `channel`.
float estimate_channel_gain(const Image<Rgb8>& image, const Image<Rgb8>& reference, int channel,
                            const ExposureOptions& options) {
    std::vector<float> ratios;
    for (std::size_t pixel = 0; pixel + 1 < image.size().area(); pixel += 2) {
        const int reference_value = reference[pixel][channel] + reference[pixel + 1][channel];
        const int value = image[pixel][channel] + image[pixel + 1][channel];
        if (std::min(reference_value, value) < options.min_sample_value ||
            std::max(reference_value, value) > options.max_sample_value) {
            continue;
        }
        ratios.push_back(static_cast<float>(reference_value) / static_cast<float>(value));
    }
    if (ratios.size() < options.min_sample_count) return 1;
    std::ranges::sort(ratios);
    const std::size_t window_size = ratios.size() / options.mode_window_divisor;
    // The densest window has the smallest quotient of its last and first ratios.
    std::size_t best_start = 0;
    for (std::size_t i = 0; i + window_size < ratios.size(); ++i) {
        if (ratios[i + window_size] * ratios[best_start] < ratios[best_start + window_size] * ratios[i]) best_start = i;
    }
    return ratios[best_start + window_size / 2];
}

}  // namespace

std::vector<glm::vec3> estimate_exposure_gains(std::span<const Image<Rgb8>> images, const ExposureOptions& options) {
    const int image_count = static_cast<int>(images.size());
    const Size reduced_size = scale_size(images[0].size(), 1.0 / options.block_size_px);
    std::vector<Image<Rgb8>> reduced(image_count);
    parallel_for(image_count, [&](int i) { reduced[i] = analysis::resize_image(images[i], reduced_size); });

    // The reference is a single image, since a per-pixel median of differently exposed images has no one exposure.
    const Image<Rgb8>& reference = reduced[image_count / 2];
    std::vector<glm::vec3> gains(image_count);
    parallel_for(3, [&](int channel) {
        std::vector<float> channel_gains(image_count);
        for (int i = 0; i < image_count; ++i) {
            channel_gains[i] = gains[i][channel] = estimate_channel_gain(reduced[i], reference, channel, options);
        }
        const float median_gain = math::compute_quantile(channel_gains, 0.5);
        for (glm::vec3& gain : gains) {
            gain[channel] = std::clamp(gain[channel] / median_gain, options.min_gain, options.max_gain);
        }
    });
    return gains;
}

ColourPlanes to_colour_planes(const Image<Rgb8>& image, glm::vec3 gain) {
    return split_channels_with_gain(analysis::as_mat(image), gain);
}

ColourPlanes to_colour_planes(const Image<Rgba8>& image, glm::vec3 gain) {
    return split_channels_with_gain(analysis::as_mat(image), gain);
}

}  // namespace lume::shapetime
