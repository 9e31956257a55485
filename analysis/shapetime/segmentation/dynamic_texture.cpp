#include "analysis/shapetime/segmentation/dynamic_texture.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"

namespace lume::shapetime {

Mask detect_dynamic_texture(std::span<const RgbdFrame> frames, float noise_sigma,
                            const DynamicTextureOptions& options) {
    const Size size = frames[0].size();
    const Size reduced_size = scale_size(size, options.analysis_scale);
    const int frame_count = static_cast<int>(frames.size());
    const int window_radius = options.min_window_radius_px + reduced_size.height / options.window_radius_divisor;
    std::vector<cv::Mat> textures(frame_count);
    std::vector<Image<float>> disparities(frame_count);
    parallel_for(frame_count, [&](int i) {
        const Mask green = analysis::resize_image(frames[i].colour[1], reduced_size, cv::INTER_LINEAR);
        cv::subtract(analysis::as_mat(green),
                     analysis::as_mat(analysis::apply_box_filter(green, options.high_pass_radius_px)), textures[i],
                     cv::noArray(), CV_16S);
        disparities[i] = analysis::resize_image(frames[i].depth.disparity, reduced_size, cv::INTER_NEAREST);
    });
    const auto compute_mean_magnitude = [&](const cv::Mat& texture) {
        Mask magnitudes(reduced_size);
        cv::convertScaleAbs(texture, analysis::as_mat(magnitudes), options.magnitude_gain);
        return analysis::apply_box_filter(magnitudes, window_radius);
    };
    const float max_difference_px = static_cast<float>(size.width) / options.same_surface_divisor;
    const LinearRamp same_surface(max_difference_px, max_difference_px / 2);
    const float noise_magnitude = options.noise_weight * noise_sigma;
    std::vector<Mask> changes(frame_count - 1);
    parallel_for(frame_count - 1, [&](int i) {
        const Mask sum_magnitude = compute_mean_magnitude(textures[i] + textures[i + 1]);
        Mask& change = changes[i] = compute_mean_magnitude(textures[i] - textures[i + 1]);
        for (std::size_t pixel = 0; pixel < reduced_size.area(); ++pixel) {
            const float change_ratio = (static_cast<float>(change[pixel]) - noise_magnitude) /
                                       static_cast<float>(sum_magnitude[pixel] + options.magnitude_offset);
            const float difference_px = std::abs(disparities[i][pixel] - disparities[i + 1][pixel]);
            change[pixel] =
                static_cast<std::uint8_t>(255 * options.texture_change(change_ratio) * same_surface(difference_px));
        }
    });
    Mask& min_change = changes[0];
    for (const Mask& change : changes) {
        std::ranges::transform(min_change.pixels(), change.pixels(), &min_change[0], std::ranges::min);
    }
    Mask result = analysis::apply_box_filter(min_change, window_radius);
    analysis::as_mat(result) *=
        options.output_gain * options.coverage(static_cast<float>(cv::mean(analysis::as_mat(result))[0]) / 255);
    return analysis::resize_image(result, size, cv::INTER_LINEAR);
}

}  // namespace lume::shapetime
