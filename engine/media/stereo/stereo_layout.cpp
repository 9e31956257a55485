#include "engine/media/stereo/stereo_layout.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/media/image/image_io.h"

namespace lume::media {
namespace {

constexpr Size kCorrelationSize{64, 48};
/// Halves that correlate less than this are not two views of one scene.
constexpr float kMinViewCorrelation = 0.25F;

std::array<Image<Rgb8>, 2> split_into_halves(const Image<Rgb8>& image, bool is_side_by_side) {
    const Size size =
        is_side_by_side ? Size{image.width() / 2, image.height()} : Size{image.width(), image.height() / 2};
    if (size.area() == 0)
        throw Error("an image of {}x{} is too small to contain two views", image.width(), image.height());
    std::array halves{Image<Rgb8>(size), Image<Rgb8>(size)};
    for (int y = 0; y < size.height; ++y) {
        std::copy_n(&image(0, y), size.width, &halves[0](0, y));
        std::copy_n(
            is_side_by_side ? &image(image.width() - size.width, y) : &image(0, image.height() - size.height + y),
            size.width, &halves[1](0, y));
    }
    return halves;
}

/// Returns the soft-limited horizontal gradient. Vertical gradients would match the horizon in both halves of any
/// landscape.
Image<float> compute_horizontal_gradient(const Image<Rgb8>& image) {
    const Image<Rgb8> downscaled = resample_image(image, kCorrelationSize);
    Image<float> gradient(kCorrelationSize);
    for (int y = 0; y < downscaled.height(); ++y) {
        for (int x = 3; x + 3 < downscaled.width(); ++x) {
            const auto difference = static_cast<float>(downscaled(x + 1, y).g - downscaled(x - 1, y).g);
            gradient(x, y) = difference / (std::abs(difference) + 8);
        }
    }
    return gradient;
}

/// Returns the normalised correlation of the halves' gradients, with the shift maximised per band of rows.
float correlate_halves(const std::array<Image<Rgb8>, 2>& halves) {
    constexpr int kBandHeight = 16;
    const auto [width, height] = kCorrelationSize;
    const Image<float> a = compute_horizontal_gradient(halves[0]);
    const Image<float> b = compute_horizontal_gradient(halves[1]);
    float sum = 0;
    float energy = 1;
    for (std::size_t i = 0; i < kCorrelationSize.area(); ++i) energy += (a[i] * a[i] + b[i] * b[i]) / 2;
    for (int top = 0; top < height; top += kBandHeight) {
        float best_product = 0;
        for (int dy = -3; dy <= 3; ++dy) {
            for (int dx = -width / 4; dx <= width / 4; ++dx) {
                float product = 0;
                for (int y = std::max(top, -dy); y < std::min(top + kBandHeight, height - dy); ++y) {
                    for (int x = std::max(0, -dx); x < std::min(width, width - dx); ++x)
                        product += a(x, y) * b(x + dx, y + dy);
                }
                best_product = std::max(best_product, product);
            }
        }
        sum += best_product;
    }
    return sum / energy;
}

}  // namespace

std::optional<StereoLayout> detect_stereo_layout(const Image<Rgb8>& image) {
    const float side_by_side_correlation = correlate_halves(split_into_halves(image, true));
    const float over_under_correlation = correlate_halves(split_into_halves(image, false));
    if (std::max(side_by_side_correlation, over_under_correlation) < kMinViewCorrelation) return std::nullopt;
    const double aspect_ratio = static_cast<double>(image.width()) / image.height();
    if (side_by_side_correlation >= over_under_correlation)
        return aspect_ratio > 1.7 && aspect_ratio < 1.92 ? StereoLayout::kHalfSideBySide : StereoLayout::kSideBySide;
    return aspect_ratio > 1.3 ? StereoLayout::kHalfOverUnder : StereoLayout::kOverUnder;
}

std::array<Image<Rgb8>, 2> split_stereo_image(const Image<Rgb8>& image, StereoLayout layout) {
    using enum StereoLayout;
    std::array views = split_into_halves(image, layout == kSideBySide || layout == kHalfSideBySide);
    if (layout == kHalfSideBySide || layout == kHalfOverUnder) {
        for (Image<Rgb8>& view : views) view = resample_image(view, image.size());
    }
    return views;
}

}  // namespace lume::media
