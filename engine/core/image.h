#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/ext/vector_uint3_sized.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <mdspan>
#include <span>
#include <vector>

namespace lume {

struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    friend bool operator==(Size, Size) = default;
};

/// Returns `size` times `factor`, rounded, with each dimension at least 1 pixel.
[[nodiscard]] inline Size scale_size(Size size, double factor) {
    const auto scale_length = [&](int length) { return std::max(static_cast<int>(std::lround(length * factor)), 1); };
    return {scale_length(size.width), scale_length(size.height)};
}

/// 8-bit pixels, sRGB-encoded unless documented otherwise.
using Rgb8 = glm::u8vec3;
using Rgba8 = glm::u8vec4;

/// Non-owning 2D view with any strides, indexed [y, x].
template <typename Pixel>
using ImageView = std::mdspan<Pixel, std::dextents<int, 2>, std::layout_stride>;

/// Views `size` pixels from `first_pixel`. `row_stride` and `pixel_stride` count elements and must be positive.
template <typename Pixel>
[[nodiscard]] ImageView<Pixel> make_image_view(Pixel* first_pixel, Size size, int row_stride, int pixel_stride = 1) {
    return {first_pixel, {std::dextents<int, 2>(size.height, size.width), std::array{row_stride, pixel_stride}}};
}

/// An owning 2D array in row-major order, top row first, without padding. It is indexed (x, y), or by linear index.
template <typename Pixel>
class Image {
public:
    Image() = default;
    explicit Image(Size size) : size_(size), pixels_(size.area()) {}
    Image(Size size, const Pixel& fill_value) : size_(size), pixels_(size.area(), fill_value) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] int width() const { return size_.width; }
    [[nodiscard]] int height() const { return size_.height; }
    [[nodiscard]] bool empty() const { return pixels_.empty(); }

    [[nodiscard]] Pixel& operator()(int x, int y) { return pixels_[get_row_offset(y) + x]; }
    [[nodiscard]] const Pixel& operator()(int x, int y) const { return pixels_[get_row_offset(y) + x]; }
    [[nodiscard]] Pixel& operator[](std::size_t index) { return pixels_[index]; }
    [[nodiscard]] const Pixel& operator[](std::size_t index) const { return pixels_[index]; }

    [[nodiscard]] std::span<Pixel> row(int y) { return pixels().subspan(get_row_offset(y), size_.width); }
    [[nodiscard]] std::span<const Pixel> row(int y) const { return pixels().subspan(get_row_offset(y), size_.width); }
    [[nodiscard]] std::span<Pixel> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }
    [[nodiscard]] ImageView<Pixel> view() { return make_image_view(pixels_.data(), size_, size_.width); }
    [[nodiscard]] ImageView<const Pixel> view() const { return make_image_view(pixels_.data(), size_, size_.width); }

    friend bool operator==(const Image&, const Image&) = default;

private:
    [[nodiscard]] std::size_t get_row_offset(int y) const { return static_cast<std::size_t>(y) * size_.width; }

    Size size_;
    std::vector<Pixel> pixels_;
};

/// Returns the image of `function(pixel)` for each pixel of `source`.
template <typename Pixel, typename Function>
[[nodiscard]] auto map_pixels(const Image<Pixel>& source, Function function) {
    Image<decltype(function(source[0]))> result(source.size());
    for (std::size_t i = 0; i < source.size().area(); ++i) result[i] = function(source[i]);
    return result;
}

}  // namespace lume
