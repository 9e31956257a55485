#pragma once

#include "analysis/timelapse/pixel_fit/tile_fit.h"

namespace lume::timelapse {

/// The published shadow estimator (Sunkavalli et al. 2007, section 4): a bin is lit if its sRGB intensity exceeds a
/// multiple of the pixel's shadow intensity, and each binary shadow image is then bilaterally filtered.
/// Unlike in the paper, the channels share one shadow function, as they do in the rest of the model.
[[nodiscard]] TileVisibility threshold_shadows(const Tile& tile, const TileProfiles& profiles,
                                               const ShadowThresholdOptions& options = {});

}  // namespace lume::timelapse
