#pragma once

#include <cstddef>
#include <glm/mat2x2.hpp>
#include <glm/vec4.hpp>

#include "engine/core/rect.h"
#include "engine/render/edits/edit.h"

namespace lume::render {

/// Returns the distance, in scene pixels, to which embossing extends on each side of an edit's outline.
[[nodiscard]] int compute_bevel_radius(Size scene_size);

/// Returns the matrix from decal coordinates in [-1, 1]^2 to offsets from the decal's centre, in image heights.
[[nodiscard]] glm::mat2 compute_decal_axes(const Edit& edit);

/// Returns the bounding box of the scene pixels that `edit` can modify, ignoring its points before `first_point`.
[[nodiscard]] Rect compute_edit_bounds(const Edit& edit, Size scene_size, std::size_t first_point = 0);

/// Returns the bounding box of the scene pixels that can differ between `before` and `after`. For a stroke that was
/// only extended, it covers just the new segments.
[[nodiscard]] Rect compute_dirty_rect(const EditList& before, const EditList& after, Size scene_size);

/// Rasterises `edit` over the scene pixels in `area`. rgb is linear colour, not premultiplied; alpha is coverage.
[[nodiscard]] Image<glm::vec4> rasterise_edit(const Edit& edit, Size scene_size, const Rect& area);

}  // namespace lume::render
