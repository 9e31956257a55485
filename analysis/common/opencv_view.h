#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <opencv2/core/mat.hpp>
#include <opencv2/imgproc.hpp>
#include <type_traits>
#include <vector>

#include "engine/core/image.h"

namespace lume::analysis {

/// Returns a cv::Mat that shares the pixels of `image`. OpenCV has no read-only matrix, so the caller must not write
/// through it to a const image.
template <typename Pixel>
[[nodiscard]] cv::Mat as_mat(const Image<Pixel>& image) {
    auto* pixels = const_cast<Pixel*>(image.pixels().data());
    if constexpr (std::is_arithmetic_v<Pixel>) {
        return {image.height(), image.width(), cv::traits::Type<Pixel>::value, pixels};
    } else {
        const int depth = cv::traits::Depth<typename Pixel::value_type>::value;
        return {image.height(), image.width(), CV_MAKETYPE(depth, Pixel::length()), pixels};
    }
}

/// Resamples `image` to `size`. `interpolation` is one of cv::InterpolationFlags.
template <typename Pixel>
[[nodiscard]] Image<Pixel> resize_image(const Image<Pixel>& image, Size size, int interpolation = cv::INTER_AREA) {
    Image<Pixel> result(size);
    cv::resize(as_mat(image), as_mat(result), {size.width, size.height}, 0, 0, interpolation);
    return result;
}

/// Downsamples `image` to `size` by repeated halving and one bilinear step. This approximates cv::INTER_AREA and is
/// several times faster, because OpenCV optimises only those two cases.
template <typename Pixel>
[[nodiscard]] Image<Pixel> downsample_image(const Image<Pixel>& image, Size size) {
    const Size half{image.width() / 2, image.height() / 2};
    if (half.width <= size.width || half.height <= size.height) return resize_image(image, size, cv::INTER_LINEAR);
    return downsample_image(resize_image(image, half, cv::INTER_LINEAR), size);
}

/// Returns the mean over a square window of side 2 * `radius` + 1 pixels.
template <typename Pixel>
[[nodiscard]] Image<Pixel> apply_box_filter(const Image<Pixel>& image, int radius) {
    Image<Pixel> result(image.size());
    cv::blur(as_mat(image), as_mat(result), {2 * radius + 1, 2 * radius + 1});
    return result;
}

/// Applies `operation`, one of cv::MorphTypes, with a square structuring element of side 2 * `radius` + 1 pixels.
template <typename Pixel>
[[nodiscard]] Image<Pixel> apply_morphology(const Image<Pixel>& image, int operation, int radius) {
    Image<Pixel> result(image.size());
    cv::morphologyEx(as_mat(image), as_mat(result), operation, cv::Mat::ones(2 * radius + 1, 2 * radius + 1, CV_8U));
    return result;
}

/// Returns the luma of `image`.
[[nodiscard]] inline Image<std::uint8_t> to_grey(const Image<Rgb8>& image) {
    Image<std::uint8_t> grey(image.size());
    cv::cvtColor(as_mat(image), as_mat(grey), cv::COLOR_RGB2GRAY);
    return grey;
}

/// Returns, for each pixel, the linear index of the nearest non-zero pixel of `mask`, which must contain one.
[[nodiscard]] inline Image<int> find_nearest_nonzero_pixels(const Image<std::uint8_t>& mask) {
    Image<int> labels(mask.size());
    cv::Mat distance;
    cv::distanceTransform(as_mat(mask) == 0, distance, as_mat(labels), cv::DIST_L2, cv::DIST_MASK_5,
                          cv::DIST_LABEL_PIXEL);
    std::vector<int> pixel_by_label(mask.size().area() + 1);
    for (int pixel = 0; pixel < static_cast<int>(mask.size().area()); ++pixel) {
        if (mask[pixel] != 0) pixel_by_label[labels[pixel]] = pixel;
    }
    return map_pixels(labels, [&](int label) { return pixel_by_label[label]; });
}

}  // namespace lume::analysis
