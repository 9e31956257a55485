#include "analysis/stereo/matching/descriptors.h"

#include <algorithm>
#include <functional>

#include "analysis/common/opencv_view.h"
#include "engine/core/vectorised.h"

namespace lume::stereo {
namespace {

using BytePlane = Image<std::uint8_t>;
using ChannelPlanes = std::array<BytePlane, 3>;

/// The census window is 5x3 pixels. A larger one fattens the foreground, and a taller one fails on floors.
constexpr int kCensusRadiusX = 2;
constexpr int kGradientBias = 128;

// Each of the following writes one row of `width` bytes. `centre` points into a luma image with a border.

/// Computes the seven census bits before the centre if `side` is 1, or those after it if `side` is -1.
LUME_VECTORISED void compute_census_row(const std::uint8_t* centre, int row_stride, int side, int width,
                                        std::uint8_t* bits) {
    const std::array offsets{-row_stride - 2, -row_stride - 1, -row_stride, -row_stride + 1, -row_stride + 2, -2, -1};
    std::fill_n(bits, width, 0);
    for (const int offset : offsets) {
        const std::uint8_t* neighbour = centre + side * offset;
        for (int x = 0; x < width; ++x) bits[x] = static_cast<std::uint8_t>(2 * bits[x] + (neighbour[x] < centre[x]));
    }
}

LUME_VECTORISED void compute_gradient_row(const std::uint8_t* centre, int width, std::uint8_t* gradient) {
    for (int x = 0; x < width; ++x)
        gradient[x] =
            static_cast<std::uint8_t>(std::clamp(2 * (centre[x + 1] - centre[x - 1]) + kGradientBias, 0, 255));
}

/// Computes the largest difference in any channel between each pixel from `first_index` on and the pixel
/// `neighbour_offset` before it.
LUME_VECTORISED void compute_contrast_row(const ChannelPlanes& channels, int first_index, int neighbour_offset,
                                          int width, std::uint8_t* contrast) {
    std::fill_n(contrast, width, 0);
    for (const BytePlane& channel : channels) {
        const std::uint8_t* values = &channel[first_index];
        for (int x = 0; x < width; ++x) {
            const std::uint8_t a = values[x];
            const std::uint8_t b = values[x - neighbour_offset];
            contrast[x] = std::max(contrast[x], static_cast<std::uint8_t>(std::max(a, b) - std::min(a, b)));
        }
    }
}

}  // namespace

ImageDescriptors compute_descriptors(const Image<Rgb8>& image, const Image<std::uint8_t>& valid_mask,
                                     const StereoDescriptorOptions& options) {
    const Size size = image.size();
    const int width = size.width;
    const Size tiled_size = round_up_to_tiles(size);
    ImageDescriptors result{size, Image<ColumnDescriptor>({tiled_size.width, tiled_size.height / kMatcherLanes}),
                            BytePlane(tiled_size)};

    BytePlane grey({width + 2 * kCensusRadiusX, size.height + 2});
    cv::copyMakeBorder(analysis::as_mat(analysis::to_grey(image)), analysis::as_mat(grey), 1, 1, kCensusRadiusX,
                       kCensusRadiusX, cv::BORDER_REPLICATE);
    ChannelPlanes channels{BytePlane(size), BytePlane(size), BytePlane(size)};
    std::array channel_views{analysis::as_mat(channels[0]), analysis::as_mat(channels[1]),
                             analysis::as_mat(channels[2])};
    cv::split(analysis::as_mat(image), channel_views.data());

    BytePlane strip_rows({tiled_size.width, kMatcherLanes});
    const auto fill_member = [&](auto get_member, auto write_row) {
        for (int top = 0; top < size.height; top += kMatcherLanes) {
            for (int y = top; y < std::min(top + kMatcherLanes, size.height); ++y)
                write_row(y, &strip_rows(0, y - top));
            transpose_strip<ColumnDescriptor>(strip_rows, 0,
                                              std::invoke(get_member, result.strips(0, top / kMatcherLanes)));
        }
    };
    for (const int half : {0, 1}) {
        fill_member([&](ColumnDescriptor& column) -> LaneBytes& { return column.census[half]; },
                    [&](int y, std::uint8_t* row) {
                        compute_census_row(&grey(kCensusRadiusX, y + 1), grey.width(), 1 - 2 * half, width, row);
                    });
    }
    fill_member(&ColumnDescriptor::gradient,
                [&](int y, std::uint8_t* row) { compute_gradient_row(&grey(kCensusRadiusX, y + 1), width, row); });
    fill_member(&ColumnDescriptor::valid, [&](int y, std::uint8_t* row) { std::ranges::copy(valid_mask.row(y), row); });
    for (int channel = 0; channel < 3; ++channel) {
        fill_member([&](ColumnDescriptor& column) -> LaneBytes& { return column.colour[channel]; },
                    [&](int y, std::uint8_t* row) { std::ranges::copy(channels[channel].row(y), row); });
        cv::medianBlur(channel_views[channel], channel_views[channel], options.contrast_median_side_px);
    }
    fill_member(&ColumnDescriptor::horizontal_contrast, [&](int y, std::uint8_t* row) {
        compute_contrast_row(channels, y * width + 1, 1, width - 1, row + 1);
    });
    for (int y = 1; y < size.height; ++y)
        compute_contrast_row(channels, y * width, width, width, &result.vertical_contrast(0, y));
    return result;
}

Image<std::uint8_t> resize_to_tiled_plane(const Image<std::uint8_t>& plane, Size size) {
    Image<std::uint8_t> result(round_up_to_tiles(size));
    cv::resize(analysis::as_mat(plane), analysis::as_mat(result)({0, 0, size.width, size.height}),
               {size.width, size.height}, 0, 0, cv::INTER_NEAREST_EXACT);
    return result;
}

}  // namespace lume::stereo
