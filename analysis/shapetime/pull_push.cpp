#include "analysis/shapetime/pull_push.h"

#include <algorithm>
#include <glm/vec2.hpp>

#include "analysis/common/opencv_view.h"

namespace lume::shapetime {
namespace {

/// Each pixel of `level` is (value * weight, weight). On return every weight is 1, unless all were 0.
void fill_pyramid_level(Image<glm::vec2>& level) {
    // One full-weight pixel among the four that are averaged gives the coarse pixel full weight.
    constexpr float kSaturationWeight = 0.25F;
    if (level.size().area() == 1) {
        if (level[0].y > 0) level[0] /= level[0].y;
        return;
    }
    Image<glm::vec2> coarse =
        analysis::resize_image(level, {(level.width() + 1) / 2, (level.height() + 1) / 2}, cv::INTER_LINEAR);
    for (glm::vec2& pixel : coarse.pixels()) pixel /= std::max(pixel.y, kSaturationWeight);
    fill_pyramid_level(coarse);
    const Image<glm::vec2> upsampled = analysis::resize_image(coarse, level.size(), cv::INTER_LINEAR);
    for (std::size_t i = 0, count = level.size().area(); i < count; ++i) level[i] += (1 - level[i].y) * upsampled[i];
}

}  // namespace

Image<float> fill_by_pull_push(const Image<float>& values, const Image<float>& weights) {
    Image<glm::vec2> weighted(values.size());
    for (std::size_t i = 0, count = weighted.size().area(); i < count; ++i) {
        weighted[i] = glm::vec2(values[i], 1) * weights[i];
    }
    fill_pyramid_level(weighted);
    return map_pixels(weighted, [](glm::vec2 pixel) { return pixel.x; });
}

}  // namespace lume::shapetime
