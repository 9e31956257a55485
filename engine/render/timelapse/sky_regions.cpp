#include "engine/render/timelapse/sky_regions.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/render/placement.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::render {
namespace {

/// In grid texels. Software devices rasterise in tiles of this width.
constexpr int kSkyStripWidth = 64;

/// Returns (top, bottom) such that, in scene columns [left, right), the rows above `top` are pure sky and the rows
/// from `bottom` on are pure ground.
std::pair<int, int> find_skyline_rows(const scene::TimelapseScene& scene, int left, int right) {
    const auto columns = std::views::iota(left, right);
    const auto is_sky_row = [&](int y) {
        return std::ranges::all_of(columns, [&](int x) { return scene::is_pure_sky(scene, x, y); });
    };
    const auto is_ground_row = [&](int y) {
        return std::ranges::all_of(columns, [&](int x) { return scene.skylight(x, y).a == 0; });
    };
    int top = 0;
    int bottom = scene.size().height;
    while (top < bottom && is_sky_row(top)) ++top;
    while (bottom > top && is_ground_row(bottom - 1)) --bottom;
    return {top, bottom};
}

}  // namespace

SkyRegions partition_sky_regions(const scene::TimelapseScene& scene, Size grid_size) {
    const Rect grid_rect = Rect::from_size(grid_size);
    if (scene.sky.images.empty()) return {.ground = {grid_rect}};
    const int strip_count = (grid_size.width + kSkyStripWidth - 1) / kSkyStripWidth;
    const std::vector<Rect> empty_rects(strip_count);
    SkyRegions regions{empty_rects, empty_rects, empty_rects};
    parallel_for(strip_count, [&](int i) {
        const Rect strip =
            intersect_rects({i * kSkyStripWidth, 0, (i + 1) * kSkyStripWidth, grid_size.height}, grid_rect);
        const Rect scene_strip = map_area_to_grid(grid_rect, strip, scene.size(), 0);
        const auto [top, bottom] = find_skyline_rows(scene, scene_strip.left, scene_strip.right);
        const Rect band = map_area_to_grid(Rect::from_size(scene.size()), {0, top, 1, bottom}, grid_size, 1);
        regions.sky[i] = {strip.left, 0, strip.right, band.top};
        regions.skyline[i] = {strip.left, band.top, strip.right, band.bottom};
        regions.ground[i] = {strip.left, band.bottom, strip.right, grid_size.height};
    });
    return regions;
}

}  // namespace lume::render
