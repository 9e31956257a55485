#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mdspan>
#include <vector>

#include "engine/core/image.h"

namespace lume::timelapse {

inline constexpr int kTileSide = 32;
inline constexpr int kTilePixels = kTileSide * kTileSide;

/// A batch of pixels that is solved together: a square of the image, or samples from all of it. A slot is an index
/// into a tile, and a pixel is a row-major index into the image.
struct Tile {
    static constexpr int kNoPixel = -1;

    /// The pixel in each slot; kNoPixel for pure sky and outside the image.
    std::array<int, kTilePixels> pixels{};
    /// Whether adjacent slots are adjacent in the image.
    bool is_square = true;

    /// Whether any of `slot_count` slots from `first_slot` holds a pixel.
    [[nodiscard]] bool has_any_pixel(int first_slot, int slot_count) const {
        return std::any_of(&pixels[first_slot], &pixels[first_slot] + slot_count,
                           [](int pixel) { return pixel != kNoPixel; });
    }

    /// Calls `visit(slot, pixel)` for each slot that holds a pixel.
    template <typename Visit>
    void for_each_pixel(Visit visit) const {
        for (int slot = 0; slot < kTilePixels; ++slot) {
            if (pixels[slot] != kNoPixel) visit(slot, pixels[slot]);
        }
    }
};

template <typename Value>
using PerSlot = std::array<Value, kTilePixels>;

/// A tile's appearance profiles F(t) (Sunkavalli et al. 2007, section 3): its sRGB codes in each time bin.
class TileProfiles {
public:
    static constexpr int kBytesPerBin = 3 * kTilePixels;

    explicit TileProfiles(int bin_count)
        : extents_(bin_count), codes_(static_cast<std::size_t>(bin_count) * kBytesPerBin) {}

    [[nodiscard]] int bin_count() const { return extents_.extent(0); }
    /// The kTilePixels contiguous codes of one channel. The channels of a bin are contiguous too.
    [[nodiscard]] std::uint8_t* get_codes(int bin, int channel) {
        return &std::mdspan(codes_.data(), extents_)[bin, channel, 0];
    }
    [[nodiscard]] const std::uint8_t* get_codes(int bin, int channel) const {
        return &std::mdspan(codes_.data(), extents_)[bin, channel, 0];
    }
    [[nodiscard]] Rgb8 get_colour(int bin, int slot) const {
        const std::mdspan view(codes_.data(), extents_);
        return {view[bin, 0, slot], view[bin, 1, slot], view[bin, 2, slot]};
    }

private:
    /// Bin, channel, slot.
    std::extents<int, std::dynamic_extent, 3, kTilePixels> extents_;
    std::vector<std::uint8_t> codes_;
};

/// Returns the square tiles that contain at least one pixel that is not pure sky.
[[nodiscard]] std::vector<Tile> make_ground_tiles(const Image<std::uint8_t>& sky_mask);

struct SampleTileOptions {
    /// Number of sample tiles, of kTilePixels pixels each.
    int tile_count = 4;
    /// Exclusive bounds on a sample's r + g + b in the mean image, in 8-bit codes. They exclude letterbox bars, clipped
    /// highlights and burned-in text, which do not follow the illumination.
    int min_code_sum = 36;
    int max_code_sum = 740;
};

/// Selects the ground pixels to which the illumination curves are fitted, by stratified sampling. Each tile spans the
/// whole ground. `sky_mask` must have a pixel that is not pure sky.
[[nodiscard]] std::vector<Tile> select_sample_tiles(const Image<std::uint8_t>& sky_mask, const Image<Rgb8>& mean,
                                                    const SampleTileOptions& options);

}  // namespace lume::timelapse
