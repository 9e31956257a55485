#include "analysis/timelapse/shadows/shadow_smoothing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// One offset of each pair of opposite neighbours, by increasing radius. Neighbours contribute only in pairs, so that a
/// linear gradient of edge times is preserved.
constexpr std::array<std::array<int, 2>, 8> kNeighbourPairOffsets{
    {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 0}, {0, 2}, {2, 2}, {-2, 2}}};

bool is_edge_within_span(unsigned code) {
    return EdgeCodec::decode_time(code) != 0 && code < scene::kUnusedEdgeCode;
}

/// Returns the code in `intervals` that has the direction of `edge_index` and is nearest in time to `code`.
unsigned find_nearest_edge_code(const scene::SunlitIntervals& intervals, int edge_index, unsigned code) {
    const auto bit_offset = static_cast<unsigned>(edge_index % 2 * EdgeCodec::kCodeBits);
    const glm::ivec4 codes(intervals >> bit_offset & EdgeCodec::kCodeMask);
    // The time difference is packed above the code, so that one minimum selects both.
    const glm::ivec4 keys =
        glm::abs(codes - static_cast<int>(code)) >> EdgeCodec::kWidthBits << EdgeCodec::kCodeBits | codes;
    return std::min(std::min(keys.x, keys.y), std::min(keys.z, keys.w)) & EdgeCodec::kCodeMask;
}

/// Returns the quantities that are averaged: the time (x) and the square root of the width (y), in steps.
glm::vec2 decode_edge_timing(unsigned code) {
    return {EdgeCodec::decode_time(code), std::sqrt(EdgeCodec::decode_width(code))};
}

/// Returns the smoothed code of edge `edge_index` of the pixel at `position`.
unsigned smooth_edge(const Image<scene::SunlitIntervals>& shadows, glm::ivec2 position, int edge_index,
                     float steps_per_bin, const EdgeCodec& codec, const ShadowSmoothingOptions& options) {
    const unsigned code = scene::get_edge_code(shadows(position.x, position.y), edge_index);
    const glm::vec2 timing = decode_edge_timing(code);
    const float tolerance = options.tolerance_bins * steps_per_bin + options.tolerance_widths * timing.y * timing.y;
    const int border_distance =
        std::min({position.x, position.y, shadows.width() - 1 - position.x, shadows.height() - 1 - position.y});
    math::WeightedMean<glm::vec2> mean;
    mean.add(timing, 1);
    for (const auto [dx, dy] : kNeighbourPairOffsets) {
        if (std::max(dx, dy) > border_distance) break;
        const unsigned first = find_nearest_edge_code(shadows(position.x - dx, position.y - dy), edge_index, code);
        const unsigned second = find_nearest_edge_code(shadows(position.x + dx, position.y + dy), edge_index, code);
        if (!is_edge_within_span(first) || !is_edge_within_span(second)) continue;
        const glm::vec2 midpoint = (decode_edge_timing(first) + decode_edge_timing(second)) / 2.0F;
        const float curvature = (midpoint.x - timing.x) / tolerance;
        const float gradient = (decode_edge_timing(first).x - midpoint.x) / (options.gradient_tolerance * tolerance);
        mean.add(midpoint, 1 / ((1 + curvature * curvature) * (1 + gradient * gradient)));
    }
    return codec.encode(mean.get_mean().x, mean.get_mean().y * mean.get_mean().y);
}

/// Smooths row `y` of `shadows` into `row`, which starts as a copy of it.
LUME_VECTORISED void smooth_shadow_row(const Image<scene::SunlitIntervals>& shadows, int y, std::size_t bin_count,
                                       const EdgeCodec& codec, ShadowSmoothingOptions options,
                                       std::span<scene::SunlitIntervals> row) {
    const float steps_per_bin = shared::kShadowStepsPerSpan / static_cast<float>(bin_count);
    for (int x = 0; x < shadows.width(); ++x) {
        for (int i = 0; i < shared::kShadowEdgeCount && scene::get_edge_code(row[x], i) < scene::kUnusedEdgeCode; ++i) {
            if (is_edge_within_span(scene::get_edge_code(row[x], i)))
                scene::set_edge_code(row[x], i, smooth_edge(shadows, {x, y}, i, steps_per_bin, codec, options));
        }
    }
}

}  // namespace

void smooth_shadows(std::span<scene::ShadowSpan> spans, std::span<const TimeBin> bins,
                    const ShadowSmoothingOptions& options, const EdgeCodecOptions& codec_options) {
    for (scene::ShadowSpan& span : spans) {
        const auto bin_count = std::ranges::count_if(bins, [&](const TimeBin& bin) {
            return bin.first_frame >= span.first_frame && bin.first_frame <= span.last_frame;
        });
        const EdgeCodec codec(bin_count, codec_options);
        const Image<scene::SunlitIntervals> source = span.intervals;
        parallel_for(source.height(),
                     [&](int y) { smooth_shadow_row(source, y, bin_count, codec, options, span.intervals.row(y)); });
    }
}

}  // namespace lume::timelapse
