#include "analysis/timelapse/preprocess/tile.h"

#include <cmath>

namespace lume::timelapse {

std::vector<Tile> make_ground_tiles(const Image<std::uint8_t>& sky_mask) {
    std::vector<Tile> tiles;
    for (int top = 0; top < sky_mask.height(); top += kTileSide) {
        for (int left = 0; left < sky_mask.width(); left += kTileSide) {
            Tile tile;
            for (int slot = 0; slot < kTilePixels; ++slot) {
                const int x = left + slot % kTileSide;
                const int y = top + slot / kTileSide;
                const bool is_ground = x < sky_mask.width() && y < sky_mask.height() && sky_mask(x, y) < 255;
                tile.pixels[slot] = is_ground ? y * sky_mask.width() + x : Tile::kNoPixel;
            }
            if (tile.has_any_pixel(0, kTilePixels)) tiles.push_back(tile);
        }
    }
    return tiles;
}

std::vector<Tile> select_sample_tiles(const Image<std::uint8_t>& sky_mask, const Image<Rgb8>& mean,
                                      const SampleTileOptions& options) {
    constexpr double kInverseGoldenRatio = 0.6180339887;
    std::vector<int> candidates;
    // If no pixel is pure, well-exposed ground, the second pass accepts any that is not pure sky.
    for (const bool is_strict : {true, false}) {
        for (int pixel = 0; pixel < static_cast<int>(mean.size().area()); ++pixel) {
            const int code_sum = mean[pixel].r + mean[pixel].g + mean[pixel].b;
            const bool is_well_exposed = code_sum > options.min_code_sum && code_sum < options.max_code_sum;
            if (is_strict ? sky_mask[pixel] == 0 && is_well_exposed : sky_mask[pixel] < 255)
                candidates.push_back(pixel);
        }
        if (!candidates.empty()) break;
    }
    std::vector<Tile> tiles(options.tile_count, {.is_square = false});
    const int sample_count = options.tile_count * kTilePixels;
    const double stratum_size = static_cast<double>(candidates.size()) / sample_count;
    for (int i = 0; i < sample_count; ++i) {
        // Low-discrepancy jitter within each stratum avoids aliasing with periodic texture, such as windows or bricks.
        const double position = (i + std::fmod(i * kInverseGoldenRatio, 1.0)) * stratum_size;
        tiles[i % options.tile_count].pixels[i / options.tile_count] = candidates[static_cast<std::size_t>(position)];
    }
    return tiles;
}

}  // namespace lume::timelapse
