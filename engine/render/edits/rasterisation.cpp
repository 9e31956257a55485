#include "engine/render/edits/rasterisation.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/core/parallel.h"
#include "engine/render/placement.h"
#include "shaders/shared/colour.h"

namespace lume::render {
namespace {

/// Returns the bounding box of the points within `radius` of the segment from `start` to `end`.
Rect compute_capsule_bounds(glm::vec2 start, glm::vec2 end, float radius) {
    const glm::ivec2 min_corner = glm::floor(glm::min(start, end) - radius);
    const glm::ivec2 max_corner = glm::ceil(glm::max(start, end) + radius);
    return {min_corner.x, min_corner.y, max_corner.x, max_corner.y};
}

float compute_segment_distance(glm::vec2 point, glm::vec2 start, glm::vec2 end) {
    const glm::vec2 direction = end - start;
    const float t = glm::dot(point - start, direction) / (glm::dot(direction, direction) + 1e-6F);
    return glm::distance(point, start + direction * std::clamp(t, 0.0F, 1.0F));
}

/// Returns whether `extended` equals the stroke `prefix` with zero or more points appended.
bool is_stroke_prefix(const Edit& prefix, const Edit& extended) {
    if (prefix.tool == EditTool::kArea || prefix.points.empty() || prefix.points.size() > extended.points.size())
        return false;
    Edit truncated = extended;
    truncated.points.resize(prefix.points.size());
    return truncated == prefix;
}

void rasterise_stroke(const Edit& edit, Size scene_size, const Rect& area, Image<glm::vec4>& raster) {
    const float radius = edit.radius * static_cast<float>(scene_size.height);
    // The falloff is at least one pixel wide, for antialiasing.
    const float inner_radius = std::min(radius * edit.hardness, radius - 0.5F);
    for (std::size_t i = 0; i < edit.points.size(); ++i) {
        const glm::vec2 start = edit.points[i == 0 ? 0 : i - 1] * to_vec2(scene_size);
        const glm::vec2 end = edit.points[i] * to_vec2(scene_size);
        const Rect bounds = intersect_rects(compute_capsule_bounds(start, end, radius + 1), area);
        if (bounds.empty()) continue;
        parallel_for(bounds.size().height, [&](int row) {
            const int y = bounds.top + row;
            for (int x = bounds.left; x < bounds.right; ++x) {
                const float distance = compute_segment_distance(glm::vec2(x, y) + 0.5F, start, end);
                float& alpha = raster(x - area.left, y - area.top).a;
                alpha = std::max(alpha, edit.opacity * (1 - glm::smoothstep(inner_radius, radius + 0.5F, distance)));
            }
        });
    }
}

/// Fills by the even-odd rule. The falloff is as wide as that of a stroke with the same radius and hardness.
void rasterise_polygon(const Edit& edit, Size scene_size, const Rect& area, Image<glm::vec4>& raster) {
    if (edit.points.size() < 3) return;
    const float feather = 0.5F + 0.5F * edit.radius * (1 - edit.hardness) * static_cast<float>(scene_size.height);
    parallel_for(raster.height(), [&](int y) {
        for (int x = 0; x < raster.width(); ++x) {
            const glm::vec2 point = glm::vec2(area.left + x, area.top + y) + 0.5F;
            float distance = feather;
            bool inside = false;
            glm::vec2 start = edit.points.back() * to_vec2(scene_size);
            for (const glm::vec2 vertex : edit.points) {
                const glm::vec2 end = vertex * to_vec2(scene_size);
                distance = std::min(distance, compute_segment_distance(point, start, end));
                if ((start.y > point.y) != (end.y > point.y))
                    inside ^= point.x < std::lerp(start.x, end.x, (point.y - start.y) / (end.y - start.y));
                start = end;
            }
            raster(x, y).a = edit.opacity * glm::smoothstep(-feather, feather, inside ? distance : -distance);
        }
    });
}

/// Samples `image` bilinearly at `position`, in pixels, with a transparent border. The result is sRGB-encoded and
/// premultiplied by alpha.
glm::vec4 sample_decal(const Image<Rgba8>& image, glm::vec2 position) {
    const glm::ivec2 corner = glm::floor(position - 0.5F);
    const glm::vec2 weight = position - 0.5F - glm::vec2(corner);
    const auto fetch_texel = [&](int x, int y) {
        if (x < 0 || y < 0 || x >= image.width() || y >= image.height()) return glm::vec4(0);
        const glm::vec4 texel = glm::vec4(image(x, y)) / 255.0F;
        return glm::vec4(glm::vec3(texel) * texel.a, texel.a);
    };
    const auto sample_row = [&](int y) {
        return glm::mix(fetch_texel(corner.x, y), fetch_texel(corner.x + 1, y), weight.x);
    };
    return glm::mix(sample_row(corner.y), sample_row(corner.y + 1), weight.y);
}

/// A minified decal is supersampled, with one bilinear tap per two decal pixels along each axis.
void rasterise_decal(const Edit& edit, Size scene_size, const Rect& area, Image<glm::vec4>& raster) {
    constexpr int kMaxTapsPerAxis = 8;
    const auto scene_height = static_cast<float>(scene_size.height);
    const glm::vec2 decal_centre = to_vec2(edit.decal_image->size()) / 2.0F;
    const float half_height = edit.radius * scene_height;
    const glm::mat2 decal_from_scene =
        glm::mat2(decal_centre.x, 0, 0, decal_centre.y) * glm::inverse(compute_decal_axes(edit) * scene_height);
    const glm::vec2 centre_in_scene = edit.points.front() * to_vec2(scene_size);
    const int taps_per_axis =
        std::clamp(static_cast<int>(std::ceil(decal_centre.y / half_height / 2)), 1, kMaxTapsPerAxis);
    const int tap_count = taps_per_axis * taps_per_axis;
    parallel_for(raster.height(), [&](int y) {
        for (int x = 0; x < raster.width(); ++x) {
            glm::vec4 sum(0);
            for (int tap = 0; tap < tap_count; ++tap) {
                const glm::vec2 subpixel =
                    (glm::vec2(tap % taps_per_axis, tap / taps_per_axis) + 0.5F) / static_cast<float>(taps_per_axis);
                const glm::vec2 offset = glm::vec2(area.left + x, area.top + y) + subpixel - centre_in_scene;
                sum += sample_decal(*edit.decal_image, decal_from_scene * offset + decal_centre);
            }
            if (sum.a <= 0) continue;
            raster(x, y) = {glm::vec3(raster(x, y)) * shared::linear_from_srgb(glm::vec3(sum) / sum.a),
                            edit.opacity * sum.a / static_cast<float>(tap_count)};
        }
    });
}

}  // namespace

int compute_bevel_radius(Size scene_size) {
    constexpr int kRowsPerBevelPixel = 300;
    return std::max(scene_size.height / kRowsPerBevelPixel, 1);
}

glm::mat2 compute_decal_axes(const Edit& edit) {
    const glm::vec2 extent = to_vec2(edit.decal_image->size());
    const float angle = glm::radians(edit.rotation_degrees);
    const glm::mat2 rotation(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle));
    const glm::vec2 x_axis = glm::vec2(1, -edit.slant) * extent.x / extent.y;
    return edit.radius * rotation * glm::mat2(x_axis, glm::vec2(0, 1));
}

Rect compute_edit_bounds(const Edit& edit, Size scene_size, std::size_t first_point) {
    const glm::mat2 axes = edit.tool == EditTool::kDecal ? compute_decal_axes(edit) : glm::mat2(edit.radius);
    const glm::vec2 half_extent = (glm::abs(axes[0]) + glm::abs(axes[1])) * static_cast<float>(scene_size.height);
    const float radius = std::max(half_extent.x, half_extent.y) + 1;
    Rect bounds;
    for (const glm::vec2 point : std::span(edit.points).subspan(first_point)) {
        const glm::vec2 centre = point * to_vec2(scene_size);
        bounds = unite_rects(bounds, compute_capsule_bounds(centre, centre, radius));
    }
    return intersect_rects(bounds.expand(compute_bevel_radius(scene_size)), Rect::from_size(scene_size));
}

Rect compute_dirty_rect(const EditList& before, const EditList& after, Size scene_size) {
    auto [old_edit, new_edit] = std::ranges::mismatch(before, after);
    Rect dirty;
    if (old_edit != before.end() && new_edit != after.end() && is_stroke_prefix(**old_edit, **new_edit)) {
        dirty = compute_edit_bounds(**new_edit++, scene_size, (*old_edit++)->points.size() - 1);
    }
    for (; old_edit != before.end(); ++old_edit)
        dirty = unite_rects(dirty, compute_edit_bounds(**old_edit, scene_size));
    for (; new_edit != after.end(); ++new_edit) dirty = unite_rects(dirty, compute_edit_bounds(**new_edit, scene_size));
    return dirty;
}

Image<glm::vec4> rasterise_edit(const Edit& edit, Size scene_size, const Rect& area) {
    Image<glm::vec4> raster(area.size(), {shared::linear_from_srgb(edit.colour), 0});
    if (edit.tool == EditTool::kDecal) {
        rasterise_decal(edit, scene_size, area, raster);
    } else if (edit.tool == EditTool::kArea) {
        rasterise_polygon(edit, scene_size, area, raster);
    } else {
        rasterise_stroke(edit, scene_size, area, raster);
    }
    return raster;
}

}  // namespace lume::render
