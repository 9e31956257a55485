#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/timelapse/shadows/tile_visibility.h"

namespace lume::timelapse {

/// A bin's "penumbra fraction" is the difference between its visible fraction of the sun and its binary label.
struct EdgeExtractionOptions {
    /// Penumbra fractions fade in between these values. Smaller ones are noise and model error.
    float penumbra_noise_fraction = 0.03F;
    float penumbra_signal_fraction = 0.15F;
    /// Least decrease, per bin away from the edge, of the bound on the penumbra fraction.
    float min_penumbra_decay = 0.02F;
    /// The ramp ends where that bound falls to this fraction.
    float min_penumbra_fraction = 0.01F;
};

/// A transition of one pixel between shadow and sunlight.
struct ShadowEdge {
    /// The centre and the duration of the linear ramp.
    float time_bins = 0;
    float width_bins = 0;
    /// The last bin with the previous label.
    std::int16_t bin = 0;
    bool enters_sunlight = false;
};

/// The shadow edges of every pixel, in order of time.
class ShadowEdges {
public:
    ShadowEdges(Size size, int tile_count) : pixel_edges_(size), tile_edges_(tile_count) {}

    /// Extracts an edge at each change of label in `visibility`, and fits its ramp to the partly lit bins around it.
    /// Different tiles may be added concurrently.
    void add_tile(int tile_index, const Tile& tile, const TileVisibility& visibility,
                  const EdgeExtractionOptions& options);

    [[nodiscard]] Size size() const { return pixel_edges_.size(); }
    [[nodiscard]] bool is_initially_lit(int pixel) const { return pixel_edges_[pixel].is_initially_lit; }
    [[nodiscard]] std::span<ShadowEdge> get_edges(int pixel) const {
        return {pixel_edges_[pixel].first, pixel_edges_[pixel].count};
    }

private:
    /// A range of `tile_edges_`.
    struct EdgeRange {
        ShadowEdge* first = nullptr;
        std::uint16_t count = 0;
        bool is_initially_lit = false;
    };
    Image<EdgeRange> pixel_edges_;
    std::vector<std::vector<ShadowEdge>> tile_edges_;
};

}  // namespace lume::timelapse
