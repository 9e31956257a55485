#include "analysis/shapetime/mrf/label_regions.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/common/opencv_view.h"

namespace lume::shapetime {
namespace {

struct RegionSeed {
    int area_px = 0;
    glm::ivec2 pixel;
};

/// Returns one pixel of each region of fewer than `area_threshold_px` pixels, in ascending order of area.
std::vector<RegionSeed> find_small_regions(scene::LayerAssignment labels, int area_threshold_px) {
    constexpr std::uint8_t kFilled = 255;
    std::vector<RegionSeed> seeds;
    cv::Mat fill_target = analysis::as_mat(labels);
    const std::span pixels = labels.pixels();
    const auto is_unfilled = [](std::uint8_t label) { return label != kFilled; };
    for (auto next = pixels.begin(); (next = std::find_if(next, pixels.end(), is_unfilled)) != pixels.end();) {
        const auto index = static_cast<int>(next - pixels.begin());
        const glm::ivec2 pixel(index % labels.width(), index / labels.width());
        const int area_px = cv::floodFill(fill_target, {pixel.x, pixel.y}, kFilled);
        if (area_px < area_threshold_px) seeds.push_back({area_px, pixel});
    }
    std::ranges::stable_sort(seeds, {}, &RegionSeed::area_px);
    return seeds;
}

/// Collects the region of `seed` breadth-first, stopping at `max_area_px`. `visited` is all 0 on entry and on return.
LabelRegion grow_region(const scene::LayerAssignment& labels, glm::ivec2 seed, int max_area_px,
                        Image<std::uint8_t>& visited) {
    LabelRegion region{labels(seed.x, seed.y), {seed}};
    visited(seed.x, seed.y) = 1;
    for (std::size_t next = 0; next < region.pixels.size() && std::ssize(region.pixels) < max_area_px; ++next) {
        const glm::ivec2 pixel = region.pixels[next];
        for (const glm::ivec2 direction : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            const glm::ivec2 neighbour = pixel + direction;
            if (neighbour.x < 0 || neighbour.y < 0 || neighbour.x >= labels.width() || neighbour.y >= labels.height()) {
                continue;
            }
            if (const std::uint8_t label = labels(neighbour.x, neighbour.y); label != region.label) {
                region.boundary.push_back({pixel, direction, label});
            } else if (std::exchange(visited(neighbour.x, neighbour.y), 1) == 0) {
                region.pixels.push_back(neighbour);
            }
        }
    }
    for (const glm::ivec2 pixel : region.pixels) visited(pixel.x, pixel.y) = 0;
    return region;
}

/// Returns the label that shares most of the boundary of `region`, or its own label if it has no neighbour.
std::uint8_t find_dominant_neighbour(const LabelRegion& region) {
    if (region.boundary.empty()) return region.label;
    std::array<int, settings::kMaxShapeLayerCount> edge_counts{};
    for (const LabelRegion::BoundaryEdge& edge : region.boundary) ++edge_counts[edge.neighbour_label];
    return static_cast<std::uint8_t>(std::ranges::max_element(edge_counts) - edge_counts.begin());
}

}  // namespace

void relabel_small_regions(scene::LayerAssignment& labels, int area_threshold_px,
                           const std::function<std::uint8_t(const LabelRegion&)>& select_label) {
    Image<std::uint8_t> visited(labels.size());
    for (const RegionSeed& seed : find_small_regions(labels, area_threshold_px)) {
        // Earlier merges may have grown this region past the threshold.
        const LabelRegion region = grow_region(labels, seed.pixel, area_threshold_px, visited);
        if (std::ssize(region.pixels) >= area_threshold_px) continue;
        const std::uint8_t label = select_label(region);
        for (const glm::ivec2 pixel : region.pixels) labels(pixel.x, pixel.y) = label;
    }
}

void remove_small_regions(scene::LayerAssignment& labels, int min_area_px) {
    relabel_small_regions(labels, min_area_px, find_dominant_neighbour);
}

}  // namespace lume::shapetime
