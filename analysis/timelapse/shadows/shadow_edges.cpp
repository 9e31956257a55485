#include "analysis/timelapse/shadows/shadow_edges.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <numeric>
#include <utility>

namespace lume::timelapse {
namespace {

/// Returns the denoised difference, from 0 to 1, between a bin's visible fraction of the sun and its label.
float compute_penumbra_fraction(const TileVisibility& visibility, int bin, int slot,
                                const EdgeExtractionOptions& options) {
    const float sun_fraction = visibility.get_sun_fraction(bin, slot);
    const float fraction = visibility.is_lit(bin, slot) ? 1 - sun_fraction : sun_fraction;
    return fraction * glm::smoothstep(options.penumbra_noise_fraction, options.penumbra_signal_fraction, fraction);
}

/// Sets the time and width of `edge` from the bins `first_bin` to `last_bin`, by matching areas: a ramp of width w
/// differs from a step at its centre by an area of w / 8 on each side.
void fit_edge_ramp(ShadowEdge& edge, const TileVisibility& visibility, int slot, int first_bin, int last_bin,
                   const EdgeExtractionOptions& options) {
    const auto integrate_penumbra = [&](int bin, int final_bin, int direction) {
        float area = 0;
        // A ramp's penumbra fraction decreases monotonically away from the edge, so the bound enforces that.
        for (float bound = 1; bin != final_bin + direction && bound > options.min_penumbra_fraction; bin += direction) {
            const float fraction = std::min(compute_penumbra_fraction(visibility, bin, slot, options), bound);
            area += fraction;
            bound = std::min(fraction, bound - options.min_penumbra_decay);
        }
        return area;
    };
    const float area_before = integrate_penumbra(edge.bin, first_bin, -1);
    const float area_after = integrate_penumbra(edge.bin + 1, last_bin, 1);
    edge.time_bins = static_cast<float>(edge.bin) + 0.5F + area_after - area_before;
    edge.width_bins = 4 * (area_before + area_after);
}

}  // namespace

void ShadowEdges::add_tile(int tile_index, const Tile& tile, const TileVisibility& visibility,
                           const EdgeExtractionOptions& options) {
    // A counting sort by slot of the (slot, bin) pairs at which the label changes.
    std::vector<std::pair<std::int16_t, std::int16_t>> transitions;
    std::array<int, kTilePixels + 1> offsets{};
    for (int bin = 0; bin + 1 < visibility.bin_count(); ++bin) {
        const std::uint8_t* codes = visibility.get_codes(bin);
        const std::uint8_t* next_codes = visibility.get_codes(bin + 1);
        for (int slot = 0; slot < kTilePixels; ++slot) {
            if ((codes[slot] ^ next_codes[slot]) < TileVisibility::kLitBit) continue;
            transitions.emplace_back(slot, bin);
            ++offsets[slot + 1];
        }
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    std::vector<ShadowEdge>& storage = tile_edges_[tile_index];
    storage.resize(transitions.size());
    auto write_offsets = offsets;
    for (const auto& [slot, bin] : transitions)
        storage[write_offsets[slot]++] = {.bin = bin, .enters_sunlight = visibility.is_lit(bin + 1, slot)};

    tile.for_each_pixel([&](int slot, int pixel) {
        pixel_edges_[pixel] = {storage.data() + offsets[slot],
                               static_cast<std::uint16_t>(offsets[slot + 1] - offsets[slot]),
                               visibility.is_lit(0, slot)};
        const std::span<ShadowEdge> edges = get_edges(pixel);
        for (std::size_t i = 0; i < edges.size(); ++i) {
            // Each ramp extends at most halfway to the adjacent edges.
            const int first_bin = i == 0 ? 0 : (edges[i - 1].bin + edges[i].bin + 2) / 2;
            const int last_bin =
                i + 1 == edges.size() ? visibility.bin_count() - 1 : (edges[i].bin + edges[i + 1].bin + 1) / 2;
            fit_edge_ramp(edges[i], visibility, slot, first_bin, last_bin, options);
        }
    });
}

}  // namespace lume::timelapse
