#include "analysis/timelapse/shadows/shadow_spans.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/scene/limits.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

/// The time of an edge that lies before (negated) or after every span.
constexpr float kInfiniteTimeBins = 1e9F;

/// The half-open range of bins [first, end) of one shadow span.
struct SpanBinRange {
    int first = 0;
    int end = 0;
};

/// Replaces `clipped` with the edges of `pixel` within `range`. Edges at infinite times are added as needed, so that
/// the first edge enters the sunlight and the last leaves it.
void clip_edges(const ShadowEdges& edges, int pixel, SpanBinRange range, std::vector<ShadowEdge>& clipped) {
    clipped.clear();
    bool starts_lit = edges.is_initially_lit(pixel);
    for (const ShadowEdge& edge : edges.get_edges(pixel)) {
        if (edge.time_bins >= static_cast<float>(range.end) - 0.5F) break;
        if (clipped.empty() && edge.time_bins < static_cast<float>(range.first) - 0.5F) {
            starts_lit = edge.enters_sunlight;
        } else {
            clipped.push_back(edge);
        }
    }
    if (starts_lit) clipped.insert(clipped.begin(), {.time_bins = -kInfiniteTimeBins});
    if (clipped.size() % 2 != 0) clipped.push_back({.time_bins = kInfiniteTimeBins});
}

/// Splits the bins into `span_count` nearly equal ranges. Each boundary moves to a nearby bin with weak sunlight, where
/// a discontinuity is least visible.
std::vector<SpanBinRange> partition_bins(const IlluminationCurves& curves, int span_count,
                                         const ShadowPackingOptions& options) {
    const int bin_count = static_cast<int>(curves.bins.size());
    const int search_radius = bin_count / span_count / options.boundary_search_divisor;
    std::vector<SpanBinRange> ranges{{0, bin_count}};
    for (int span = 1; span < span_count; ++span) {
        const int uniform_boundary = span * bin_count / span_count;
        int boundary = uniform_boundary;
        for (int bin = uniform_boundary - search_radius; bin <= uniform_boundary + search_radius; ++bin) {
            if (curves.bins[bin].get_sun_to_sky_ratio() <
                options.boundary_ratio_fraction * curves.bins[boundary].get_sun_to_sky_ratio())
                boundary = bin;
        }
        ranges.back().end = boundary;
        ranges.push_back({boundary, bin_count});
    }
    return ranges;
}

/// Returns the partition with the fewest spans in which few enough pixels overflow.
std::vector<SpanBinRange> choose_span_ranges(const ShadowEdges& edges, const IlluminationCurves& curves,
                                             const ShadowPackingOptions& options) {
    const std::size_t pixel_count = edges.size().area();
    const int max_span_count =
        static_cast<int>(std::min(curves.bins.size() / options.bins_per_extra_span + 1,
                                  scene::kMaxShadowTexels / options.texel_budget_divisor / pixel_count + 1));
    std::vector<ShadowEdge> clipped;
    for (int span_count = 1;; ++span_count) {
        std::vector<SpanBinRange> ranges = partition_bins(curves, span_count, options);
        int lit_count = 0;
        int overflow_count = 0;
        for (std::size_t pixel = 0; pixel < pixel_count; pixel += pixel_count / options.sample_pixel_count + 1) {
            for (const SpanBinRange range : ranges) {
                clip_edges(edges, static_cast<int>(pixel), range, clipped);
                lit_count += clipped.empty() ? 0 : 1;
                overflow_count += clipped.size() > shared::kShadowEdgeCount ? 1 : 0;
            }
        }
        if (span_count >= max_span_count || overflow_count * options.lit_pixels_per_overflow <= lit_count)
            return ranges;
    }
}

/// Removes the closest pairs of edges until at most shared::kShadowEdgeCount remain.
void remove_shortest_intervals(std::vector<ShadowEdge>& edges) {
    const auto get_duration = [&](std::size_t i) { return edges[i + 1].time_bins - edges[i].time_bins; };
    while (edges.size() > shared::kShadowEdgeCount) {
        std::size_t shortest = 0;
        for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
            if (get_duration(i) < get_duration(shortest)) shortest = i;
        }
        const auto first = edges.begin() + static_cast<std::ptrdiff_t>(shortest);
        edges.erase(first, first + 2);
    }
}

/// Returns the time (x) and the width (y) of `edge` in the steps of `span`.
glm::vec2 convert_to_steps(const ShadowEdge& edge, std::span<const TimeBin> bins, const scene::ShadowSpan& span,
                           const ShadowPackingOptions& options) {
    // Edges are measured as linear ramps. A smoothstep with the same area of difference from a step is this much wider.
    constexpr float kSmoothstepWidthRatio = 4.0F / 3;
    if (std::abs(edge.time_bins) >= kInfiniteTimeBins) return {edge.time_bins, 0};
    const float steps_per_frame =
        shared::kShadowStepsPerSpan / static_cast<float>(span.last_frame - span.first_frame + 1);
    const scene::LerpSample position = scene::make_lerp_sample(edge.time_bins, static_cast<int>(bins.size()));
    const float frame = std::lerp(bins[position.lower_index].get_centre_frame(),
                                  bins[position.upper_index].get_centre_frame(), position.upper_weight);
    // Averaging several frames has blurred the edge by one bin, which is removed in quadrature.
    const int frames_per_bin = bins[position.lower_index].frame_count;
    const float min_squared_width = options.min_deblurred_width_bins * options.min_deblurred_width_bins;
    const float width_bins = frames_per_bin > 1
                                 ? std::sqrt(std::max(edge.width_bins * edge.width_bins - 1, min_squared_width))
                                 : edge.width_bins;
    return steps_per_frame * glm::vec2(frame - static_cast<float>(span.first_frame) + 0.5F,
                                       kSmoothstepWidthRatio * width_bins * static_cast<float>(frames_per_bin));
}

}  // namespace

std::vector<scene::ShadowSpan> pack_shadows(const ShadowEdges& edges, std::span<const TimeBin> bins,
                                            const IlluminationCurves& curves, const ShadowPackingOptions& options,
                                            const EdgeCodecOptions& codec_options) {
    std::vector<scene::ShadowSpan> spans;
    const Size size = edges.size();
    for (const SpanBinRange range : choose_span_ranges(edges, curves, options)) {
        const TimeBin last_bin = bins[range.end - 1];
        scene::ShadowSpan span{bins[range.first].first_frame,
                               last_bin.first_frame + last_bin.frame_count - 1,
                               {size, scene::kNeverSunlit}};
        const EdgeCodec codec(range.end - range.first, codec_options);
        parallel_for(size.height, [&](int y) {
            std::vector<ShadowEdge> clipped;
            for (int x = 0; x < size.width; ++x) {
                clip_edges(edges, y * size.width + x, range, clipped);
                remove_shortest_intervals(clipped);
                for (int i = 0; i < std::ssize(clipped); ++i) {
                    const glm::vec2 steps = convert_to_steps(clipped[i], bins, span, options);
                    scene::set_edge_code(span.intervals(x, y), i, codec.encode(steps.x, steps.y));
                }
            }
        });
        spans.push_back(std::move(span));
    }
    return spans;
}

}  // namespace lume::timelapse
