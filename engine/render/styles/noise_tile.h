#pragma once

#include "engine/core/image.h"

namespace lume::render {

/// Returns a deterministic, tileable 256x256 value-noise image. Channels r, g, b and a have lattices of 256, 64, 16 and
/// 6 cells across the tile.
[[nodiscard]] Image<Rgba8> generate_noise_tile();

}  // namespace lume::render
