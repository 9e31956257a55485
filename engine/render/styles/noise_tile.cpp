#include "engine/render/styles/noise_tile.h"

#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <random>

namespace lume::render {
namespace {

constexpr int kNoiseTileSize = 256;
/// Decorrelates the rotated copy of the noise from the original at the origin.
constexpr int kRotatedCopyOffsetPixels = 37;
/// About 1/sqrt(2), which gives the sum of two copies the variance of one.
constexpr float kNoiseSumScale = 0.7F;

/// Interpolates the periodic `lattice` at the non-negative pixel (x, y), with smoothstep weights.
float sample_value_noise(const Image<float>& lattice, int x, int y) {
    const int cell_count = lattice.width();
    const glm::vec2 position =
        glm::vec2(x % kNoiseTileSize, y % kNoiseTileSize) * static_cast<float>(cell_count) / float{kNoiseTileSize};
    const glm::ivec2 cell = position;
    const glm::vec2 weight = glm::smoothstep(0.0F, 1.0F, glm::fract(position));
    const auto interpolate_row = [&](int row) {
        return glm::mix(lattice(cell.x, row % cell_count), lattice((cell.x + 1) % cell_count, row % cell_count),
                        weight.x);
    };
    return glm::mix(interpolate_row(cell.y), interpolate_row(cell.y + 1), weight.y);
}

}  // namespace

Image<Rgba8> generate_noise_tile() {
    Image<Rgba8> tile({kNoiseTileSize, kNoiseTileSize});
    // The generator's raw output is used because standard distributions differ between library implementations.
    std::mt19937 generator(1);
    for (int channel = 0; const int cell_count : {kNoiseTileSize, 64, 16, 6}) {
        Image<float> lattice({cell_count, cell_count});
        for (float& value : lattice.pixels()) value = static_cast<float>(generator() % 256);
        for (int y = 0; y < kNoiseTileSize; ++y) {
            for (int x = 0; x < kNoiseTileSize; ++x) {
                // Adding a copy rotated by 45 degrees hides the lattice's axes.
                const float sum = sample_value_noise(lattice, x, y) +
                                  sample_value_noise(lattice, x + y + kRotatedCopyOffsetPixels, y - x + kNoiseTileSize);
                tile(x, y)[channel] =
                    static_cast<std::uint8_t>(std::clamp(128 + kNoiseSumScale * (sum - 255), 0.0F, 255.0F));
            }
        }
        ++channel;
    }
    return tile;
}

}  // namespace lume::render
