#include "engine/render/timelapse/downsampling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "engine/core/parallel.h"

namespace lume::render {
namespace {

/// The box filter of one grid texel along one axis.
struct Footprint {
    int first_pixel = 0;
    int centre_pixel = 0;
    /// Overlap of the texel with each pixel from `first_pixel` on, normalised to sum to 1.
    std::vector<float> weights;
};

std::vector<Footprint> compute_footprints(int pixel_count, int texel_count) {
    std::vector<Footprint> footprints(texel_count);
    for (int i = 0; i < texel_count; ++i) {
        const double start = static_cast<double>(i) * pixel_count / texel_count;
        const double end = static_cast<double>(i + 1) * pixel_count / texel_count;
        Footprint& footprint = footprints[i];
        footprint.first_pixel = static_cast<int>(start);
        footprint.centre_pixel = static_cast<int>((start + end) / 2);
        for (int pixel = footprint.first_pixel; pixel < end; ++pixel) {
            const double length = std::min(end, pixel + 1.0) - std::max<double>(start, pixel);
            footprint.weights.push_back(static_cast<float>(length / (end - start)));
        }
    }
    return footprints;
}

/// Calls `visit(x, y, weight)` for each scene pixel that a texel overlaps.
template <typename Visitor>
void for_each_footprint_pixel(const Footprint& columns, const Footprint& rows, Visitor visit) {
    for (int y = rows.first_pixel; const float row_weight : rows.weights) {
        for (int x = columns.first_pixel; const float weight : columns.weights) visit(x++, y, row_weight * weight);
        ++y;
    }
}

// GCC vector extensions. Each type is one SIMD register on every platform.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

Float4 unpack_rgba8(Rgba8 pixel) {
    // Each lane masks its byte in place and is scaled after conversion. The top byte is shifted to avoid the sign bit.
    const auto word = std::bit_cast<std::int32_t>(pixel);
    const Int4 lanes = Int4{word, word, word, word >> 24} & Int4{0xFF, 0xFF00, 0xFF0000, 0xFF};
    return __builtin_convertvector(lanes, Float4) * Float4{1, 1.0F / 0x100, 1.0F / 0x10000, 1};
}

Rgba8 pack_rgba8(Float4 values) {
    const Int4 codes = __builtin_convertvector(values + 0.5F, Int4);
    return {codes[0], codes[1], codes[2], codes[3]};
}

/// Converts square-root-encoded rgb to linear light, in which it must be averaged. Alpha is stored linearly.
Float4 square_rgb(Float4 codes) {
    return codes * Float4{codes[0], codes[1], codes[2], 1};
}

Float4 sqrt_rgb(Float4 linear) {
    return Float4{std::sqrt(linear[0]), std::sqrt(linear[1]), std::sqrt(linear[2]), linear[3]};
}

void downsample_texel(const SurfacePlanes& planes, const Footprint& columns, const Footprint& rows,
                      SurfaceTexel& surface_texel, OrientationTexel& orientation_texel) {
    Float4 skylight_sum{};
    Float4 sunlight_sum{};
    Float4 low_term_sum{};
    Float4 high_term_sum{};
    Float4 mask_sum{};
    // Shifts are periodic, so orientations are averaged as offsets from the centre pixel's, weighted by green sunlight.
    // z accumulates the weight.
    const glm::u16vec2 centre = planes.orientation(columns.centre_pixel, rows.centre_pixel);
    glm::vec3 offset_sum(0);
    for_each_footprint_pixel(columns, rows, [&](int x, int y, float weight) {
        const Float4 sunlight = square_rgb(unpack_rgba8(planes.sunlight(x, y)));
        skylight_sum += weight * square_rgb(unpack_rgba8(planes.skylight(x, y)));
        sunlight_sum += weight * sunlight;
        low_term_sum += weight * unpack_rgba8(planes.terms(x, y)[0]);
        high_term_sum += weight * unpack_rgba8(planes.terms(x, y)[1]);
        if (!planes.edit_masks.empty()) mask_sum += weight * unpack_rgba8(planes.edit_masks(x, y));
        const glm::u16vec2 angles = planes.orientation(x, y);
        offset_sum += weight * (sunlight[1] + 1) *
                      glm::vec3(static_cast<std::int16_t>(angles.x - centre.x), angles.y - centre.y, 1);
    });
    surface_texel = {pack_rgba8(sqrt_rgb(skylight_sum)),
                     pack_rgba8(sqrt_rgb(sunlight_sum)),
                     {pack_rgba8(low_term_sum), pack_rgba8(high_term_sum)}};
    orientation_texel = {glm::ivec2(centre) + glm::ivec2(glm::vec2(offset_sum) / offset_sum.z), pack_rgba8(mask_sum)};
}

/// Returns the L1 distance between the edge times of `a` and `b`, in steps. 16-bit arithmetic lets it vectorise.
int compute_interval_distance(const scene::SunlitIntervals& a, const scene::SunlitIntervals& b) {
    using Edges = std::array<std::uint16_t, shared::kShadowEdgeCount>;
    const auto a_edges = std::bit_cast<Edges>(a);
    const auto b_edges = std::bit_cast<Edges>(b);
    std::uint16_t sum = 0;
    for (int i = 0; i < shared::kShadowEdgeCount; ++i) {
        const auto steps = static_cast<std::int16_t>((a_edges[i] >> 4) - (b_edges[i] >> 4));
        sum = static_cast<std::uint16_t>(sum + std::max<std::int16_t>(steps, static_cast<std::int16_t>(-steps)));
    }
    return sum;
}

/// Replaces the softness code of the last edge of `intervals` with round(15 * `weight`).
scene::SunlitIntervals embed_secondary_weight(scene::SunlitIntervals intervals, float weight) {
    intervals.w = (intervals.w & 0xFFF0FFFFU) | static_cast<std::uint32_t>(weight * 30 + 1) / 2 << 16U;
    return intervals;
}

}  // namespace

void downsample_surface(const SurfacePlanes& planes, Size grid_size, const Rect& area,
                        std::span<SurfaceTexel> surface_texels, std::span<OrientationTexel> orientation_texels) {
    const bool is_full_size = grid_size == planes.skylight.size();
    const auto column_footprints = compute_footprints(planes.skylight.width(), grid_size.width);
    const auto row_footprints = compute_footprints(planes.skylight.height(), grid_size.height);
    parallel_for(area.size().height, [&](int row) {
        const int y = area.top + row;
        std::size_t i = static_cast<std::size_t>(row) * area.size().width;
        for (int x = area.left; x < area.right; ++x, ++i) {
            if (is_full_size) {
                const Rgba8 masks = planes.edit_masks.empty() ? Rgba8(0) : planes.edit_masks(x, y);
                surface_texels[i] = {planes.skylight(x, y), planes.sunlight(x, y), planes.terms(x, y)};
                orientation_texels[i] = {planes.orientation(x, y), masks};
            } else {
                downsample_texel(planes, column_footprints[x], row_footprints[y], surface_texels[i],
                                 orientation_texels[i]);
            }
        }
    });
}

void downsample_shadows(const Image<scene::SunlitIntervals>& intervals, Size grid_size,
                        std::span<scene::SunlitIntervals> primary, std::span<scene::SunlitIntervals> secondary) {
    const auto column_footprints = compute_footprints(intervals.width(), grid_size.width);
    const auto row_footprints = compute_footprints(intervals.height(), grid_size.height);
    parallel_for(grid_size.height, [&](int row) {
        const Footprint& rows = row_footprints[row];
        std::size_t i = static_cast<std::size_t>(row) * grid_size.width;
        for (const Footprint& columns : column_footprints) {
            const scene::SunlitIntervals& centre = intervals(columns.centre_pixel, rows.centre_pixel);
            const scene::SunlitIntervals* farthest = &centre;
            float max_distance = 0;
            for_each_footprint_pixel(columns, rows, [&](int x, int y, float weight) {
                const float distance = weight * static_cast<float>(compute_interval_distance(intervals(x, y), centre));
                farthest = distance > max_distance ? &intervals(x, y) : farthest;
                max_distance = std::max(max_distance, distance);
            });
            float secondary_weight = 0;
            if (farthest != &centre) {
                for_each_footprint_pixel(columns, rows, [&](int x, int y, float weight) {
                    const bool is_secondary = compute_interval_distance(intervals(x, y), *farthest) <
                                              compute_interval_distance(intervals(x, y), centre);
                    secondary_weight += is_secondary ? weight : 0;
                });
            }
            primary[i] = centre;
            secondary[i++] = embed_secondary_weight(*farthest, secondary_weight);
        }
    });
}

}  // namespace lume::render
