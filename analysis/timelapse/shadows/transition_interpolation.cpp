#include "analysis/timelapse/shadows/transition_interpolation.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// The distance to a border that the band does not have.
constexpr float kNoBorderDistance = 1e4F;

/// Returns the edge in `edges` that has the direction of `reference` and is nearest to it in time, or null if none is
/// within `radius_bins`.
ShadowEdge* find_matching_edge(std::span<ShadowEdge> edges, const ShadowEdge& reference, int radius_bins) {
    constexpr std::size_t kMaxLinearSearchSize = 8;
    ShadowEdge* match = nullptr;
    auto candidate = edges.size() > kMaxLinearSearchSize
                         ? std::ranges::lower_bound(edges, reference.bin - radius_bins, {}, &ShadowEdge::bin)
                         : edges.begin();
    for (; candidate != edges.end() && candidate->bin <= reference.bin + radius_bins; ++candidate) {
        const int distance_bins = std::abs(candidate->bin - reference.bin);
        if (candidate->enters_sunlight != reference.enters_sunlight || distance_bins > radius_bins) continue;
        match = &*candidate;
        radius_bins = distance_bins;
    }
    return match;
}

/// Calls `visit(pixel, distance_pixels)` for the four neighbours of (x, y) that precede it (`direction` 1) or follow it
/// (`direction` -1) in raster order.
template <typename Visit>
void for_each_causal_neighbour(Size size, int x, int y, int direction, Visit visit) {
    constexpr float kDiagonalDistance = 1.4F;
    for (const glm::ivec2 offset : {glm::ivec2(-1, 0), glm::ivec2(-1, -1), glm::ivec2(0, -1), glm::ivec2(1, -1)}) {
        const glm::ivec2 position = glm::ivec2(x, y) + direction * offset;
        if (position.x >= 0 && position.y >= 0 && position.x < size.width && position.y < size.height)
            visit(position.y * size.width + position.x, offset.x * offset.y != 0 ? kDiagonalDistance : 1.0F);
    }
}

/// Two distances in pixels for each edge: x to the shadow boundary in the previous frame, y to that in the next frame.
class BorderDistances {
public:
    explicit BorderDistances(const ShadowEdges& edges) : edges_(edges), offsets_(edges.size()) {
        std::size_t edge_count = 0;
        for (int pixel = 0; pixel < static_cast<int>(edges.size().area()); ++pixel) {
            offsets_[pixel] = static_cast<std::uint32_t>(edge_count);
            edge_count += edges.get_edges(pixel).size();
        }
        distances_.resize(edge_count, glm::vec2(kNoBorderDistance));
    }

    /// `edge` must be an element of the edges of `pixel`.
    glm::vec2& at(int pixel, const ShadowEdge& edge) {
        return distances_[offsets_[pixel] + (&edge - edges_.get_edges(pixel).data())];
    }

private:
    const ShadowEdges& edges_;
    Image<std::uint32_t> offsets_;
    std::vector<glm::vec2> distances_;
};

/// A two-pass chamfer distance transform within each band, for the edges whose direction is `enters_sunlight`.
void compute_border_distances(const ShadowEdges& edges, bool enters_sunlight, BorderDistances& distances) {
    const Size size = edges.size();
    const int pixel_count = static_cast<int>(size.area());
    for (const int direction : {1, -1}) {
        for (int pixel = direction > 0 ? 0 : pixel_count - 1; pixel >= 0 && pixel < pixel_count; pixel += direction) {
            for (const ShadowEdge& edge : edges.get_edges(pixel)) {
                if (edge.enters_sunlight != enters_sunlight) continue;
                glm::vec2& distance = distances.at(pixel, edge);
                const auto relax_distance = [&](int neighbour, float step_pixels) {
                    const ShadowEdge* match = find_matching_edge(edges.get_edges(neighbour), edge, 1);
                    if (match == nullptr) return;
                    if (match->bin == edge.bin)
                        distance = glm::min(distance, distances.at(neighbour, *match) + step_pixels);
                    if (match->bin < edge.bin) distance.x = std::min(distance.x, step_pixels / 2);
                    if (match->bin > edge.bin) distance.y = std::min(distance.y, step_pixels / 2);
                };
                for_each_causal_neighbour(size, pixel % size.width, pixel / size.width, direction, relax_distance);
            }
        }
    }
}

/// Sets the time and width of `edge` from its two BorderDistances.
void interpolate_edge(ShadowEdge& edge, glm::vec2 distance, const TransitionInterpolationOptions& options) {
    const float start = edge.bin;
    const float offset = std::abs(edge.time_bins - start - 0.5F);
    if (edge.width_bins - 4 * offset > options.max_excess_width_bins || offset > 0.5F) return;
    const bool is_observed = offset > options.min_observed_offset_bins;
    const bool has_both_borders = std::max(distance.x, distance.y) < kNoBorderDistance;
    const float band_pixels = distance.x + distance.y;
    // A band that runs off its surface has one border, so the boundary's speed must be assumed.
    const float min_distance = std::min(distance.x, distance.y);
    const float open_band_time =
        options.open_band_max_bins * min_distance / (min_distance + options.open_band_half_distance_pixels);
    float fraction = has_both_borders                    ? distance.x / band_pixels
                     : min_distance >= kNoBorderDistance ? 0.5F
                     : distance.x < distance.y           ? open_band_time
                                                         : 1 - open_band_time;
    if (is_observed && (fraction < 0.5F) != (edge.time_bins < start + 0.5F)) fraction = edge.time_bins - start;
    // The ramp must still reproduce the visibility observed in the nearer frame.
    const float time_to_frame = std::min(fraction, 1 - fraction);
    const float penumbra_bins =
        has_both_borders ? options.penumbra_pixels / band_pixels : options.open_band_penumbra_bins;
    edge.time_bins = start + fraction;
    edge.width_bins = is_observed ? std::min(time_to_frame / std::max(0.5F - offset, options.min_visibility_margin),
                                             2 - 2 * time_to_frame)
                                  : std::min(penumbra_bins, 2 * time_to_frame);
}

}  // namespace

void interpolate_transition_times(ShadowEdges& edges, const TransitionInterpolationOptions& options) {
    BorderDistances distances(edges);
    parallel_for(2, [&](int job) { compute_border_distances(edges, job == 0, distances); });
    const Size size = edges.size();
    parallel_for(size.height, [&](int y) {
        for (int pixel = y * size.width; pixel < (y + 1) * size.width; ++pixel) {
            for (ShadowEdge& edge : edges.get_edges(pixel)) interpolate_edge(edge, distances.at(pixel, edge), options);
        }
    });
}

}  // namespace lume::timelapse
