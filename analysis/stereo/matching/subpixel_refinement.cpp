#include "analysis/stereo/matching/subpixel_refinement.h"

#include <algorithm>
#include <glm/common.hpp>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"

namespace lume::stereo {
namespace {

Image<float> apply_band_pass(const Image<Rgb8>& image, int radius_px) {
    const Image<std::uint8_t> grey = analysis::to_grey(image);
    Image<float> result(image.size());
    cv::subtract(analysis::as_mat(grey), analysis::as_mat(analysis::apply_box_filter(grey, radius_px)),
                 analysis::as_mat(result), cv::noArray(), CV_32F);
    return result;
}

/// Filters `values` recursively down and then up each column. The feedback is zero across discontinuities in `guide`.
LUME_VECTORISED void filter_columns(Image<glm::vec2>& values, const Image<float>& guide, SubpixelOptions options) {
    const int width = values.width();
    const auto propagate_row = [&](int source_y, int target_y) {
        const float* source = &values(0, source_y).x;
        float* target = &values(0, target_y).x;
        const float* source_guide = &guide(0, source_y);
        const float* target_guide = &guide(0, target_y);
        for (int x = 0; x < width; ++x) {
            const float difference = source_guide[x] - target_guide[x];
            const float feedback =
                options.feedback * std::max(0.0F, 1 - options.discontinuity_falloff * difference * difference);
            target[2 * x] += feedback * (source[2 * x] - target[2 * x]);
            target[2 * x + 1] += feedback * (source[2 * x + 1] - target[2 * x + 1]);
        }
    };
    for (int y = 1; y < values.height(); ++y) propagate_row(y - 1, y);
    for (int y = values.height() - 1; y > 0; --y) propagate_row(y, y - 1);
}

template <typename Pixel>
Image<Pixel> transpose_image(const Image<Pixel>& image) {
    Image<Pixel> result({image.height(), image.width()});
    cv::transpose(analysis::as_mat(image), analysis::as_mat(result));
    return result;
}

/// Returns each pixel's terms of the normal equation: (weight * estimate, weight).
Image<glm::vec2> compute_normal_terms(const Image<float>& disparity, const StereoPair& images, analysis::Eye eye,
                                      const Image<std::uint8_t>& consistency_mask, const SubpixelOptions& options) {
    analysis::Stereo<Image<float>> filtered;
    parallel_for(2, [&](int index) { filtered[index] = apply_band_pass(images[index], options.band_pass_radius_px); });
    const Image<float>& reference = filtered[eye];
    const Image<float>& other = filtered[analysis::get_other_eye(eye)];
    const auto sign = static_cast<float>(analysis::get_disparity_sign(eye));
    const int width = disparity.width();
    Image<glm::vec2> terms(disparity.size());
    parallel_for(disparity.height(), [&](int y) {
        for (int x = 0; x < width; ++x) {
            const float initial = disparity(x, y);
            const float other_position = static_cast<float>(x) + sign * initial;
            const int other_x = static_cast<int>(other_position);
            terms(x, y) = {initial, 1};
            if (consistency_mask(x, y) == 0 || other_x < 1 || other_x + 2 >= width || x < 1 || x + 1 >= width) continue;
            const float fraction = other_position - static_cast<float>(other_x);
            const float* samples = &other(other_x, y);
            const float residual = reference(x, y) - glm::mix(samples[0], samples[1], fraction);
            // The mean of both images' central differences.
            const float other_difference = glm::mix(samples[1] - samples[-1], samples[2] - samples[0], fraction);
            const float gradient = sign * (reference(x + 1, y) - reference(x - 1, y) + other_difference) / 4;
            const float weight =
                1 / (options.noise_variance + gradient * gradient + options.residual_weight * residual * residual);
            terms(x, y) +=
                weight * gradient * glm::vec2(gradient * initial + options.step_fraction * residual, gradient);
        }
    });
    return terms;
}

}  // namespace

void refine_disparity(Image<float>& disparity, const StereoPair& images, analysis::Eye eye,
                      const Image<std::uint8_t>& consistency_mask, const SubpixelOptions& options) {
    Image<glm::vec2> terms = compute_normal_terms(disparity, images, eye, consistency_mask, options);
    filter_columns(terms, disparity, options);
    terms = transpose_image(terms);
    filter_columns(terms, transpose_image(disparity), options);
    disparity = transpose_image(map_pixels(terms, [](glm::vec2 term) { return term.x / term.y; }));
}

}  // namespace lume::stereo
