#include "engine/render/placement.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace lume::render {
namespace {

/// An image within this many pixels of the target's size (width plus height) is stretched to fill it, so that aspect
/// ratios that differ only by rounding leave no one-pixel letterbox bar.
constexpr int kSnapTolerancePixels = 2;

/// Returns the image's origin along one axis. An image that fits is centred. Otherwise the point at `centre_fraction`
/// of its length is placed as near the target's centre as is possible with the target still covered.
int compute_image_origin(int image_length, int target_length, float centre_fraction) {
    if (image_length <= target_length) return (target_length - image_length) / 2;
    const double origin = target_length / 2.0 - static_cast<double>(centre_fraction) * image_length;
    return std::clamp(static_cast<int>(std::lround(origin)), target_length - image_length, 0);
}

}  // namespace

Rect compute_image_rect(Size scene_size, Size target_size, const settings::Settings& settings) {
    const glm::vec2 ratio = to_vec2(target_size) / to_vec2(scene_size);
    const float fit_scale =
        settings.view.fit == settings::FitMode::kContain ? std::min(ratio.x, ratio.y) : std::max(ratio.x, ratio.y);
    Size image_size = scale_size(scene_size, fit_scale * settings.view.zoom);
    if (std::abs(image_size.width - target_size.width) + std::abs(image_size.height - target_size.height) <=
        kSnapTolerancePixels) {
        image_size = target_size;
    }
    return Rect::from_size(image_size)
        .translate(compute_image_origin(image_size.width, target_size.width, settings.view.x),
                   compute_image_origin(image_size.height, target_size.height, settings.view.y));
}

Rect map_area_to_grid(const Rect& image_rect, const Rect& area, Size grid_size, int margin_texels) {
    const glm::vec2 scale = to_vec2(grid_size) / to_vec2(image_rect.size());
    const Rect area_in_image = area.translate(-image_rect.left, -image_rect.top);
    const glm::ivec2 begin = glm::floor(glm::vec2(area_in_image.left, area_in_image.top) * scale);
    const glm::ivec2 end = glm::ceil(glm::vec2(area_in_image.right, area_in_image.bottom) * scale);
    return intersect_rects(Rect{begin.x, begin.y, end.x, end.y}.expand(margin_texels), Rect::from_size(grid_size));
}

}  // namespace lume::render
