#pragma once

#include <glm/vec2.hpp>

#include "engine/core/rect.h"
#include "engine/settings/settings.h"

namespace lume::render {

[[nodiscard]] inline glm::vec2 to_vec2(Size size) {
    return {size.width, size.height};
}

/// Returns the rectangle, in target pixels, that the whole scene image occupies under the view's fit, zoom and pan
/// settings. When zoomed in, it extends beyond the target.
[[nodiscard]] Rect compute_image_rect(Size scene_size, Size target_size, const settings::Settings& settings);

/// Maps `area` from target pixels to the texels of a grid that spans `image_rect`. The result is rounded outward,
/// expanded by `margin_texels` for a filter's taps, and clipped to the grid.
[[nodiscard]] Rect map_area_to_grid(const Rect& image_rect, const Rect& area, Size grid_size, int margin_texels);

}  // namespace lume::render
