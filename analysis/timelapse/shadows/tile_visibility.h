#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/timelapse/preprocess/tile.h"

namespace lume::timelapse {

/// The shadow function S of one tile, with one 8-bit code per time bin and slot.
class TileVisibility {
public:
    /// The top bit of a code is the binary label. The low 7 bits are the visible fraction of the sun.
    static constexpr int kLitBit = 128;
    static constexpr int kFullSunCode = 127;

    explicit TileVisibility(int bin_count) : codes_(static_cast<std::size_t>(bin_count) * kTilePixels) {}

    [[nodiscard]] int bin_count() const { return static_cast<int>(codes_.size() / kTilePixels); }
    /// Returns the codes of all the slots in `bin`.
    [[nodiscard]] std::uint8_t* get_codes(int bin) { return &codes_[bin * kTilePixels]; }
    [[nodiscard]] const std::uint8_t* get_codes(int bin) const { return &codes_[bin * kTilePixels]; }
    [[nodiscard]] bool is_lit(int bin, int slot) const { return get_codes(bin)[slot] >= kLitBit; }
    /// Returns the visible fraction of the sun, from 0 to 1.
    [[nodiscard]] float get_sun_fraction(int bin, int slot) const {
        return static_cast<float>(get_codes(bin)[slot] & kFullSunCode) / kFullSunCode;
    }

    [[nodiscard]] PerSlot<int> count_lit_bins() const {
        PerSlot<int> counts{};
        for (int bin = 0; bin < bin_count(); ++bin) {
            for (int slot = 0; slot < kTilePixels; ++slot) counts[slot] += get_codes(bin)[slot] / kLitBit;
        }
        return counts;
    }

private:
    std::vector<std::uint8_t> codes_;
};

}  // namespace lume::timelapse
