#pragma once

#include "analysis/synthetic/town/solid.h"

namespace lume::synthetic {

/// Builds a town square that is open to the south, with its fountain at the origin.
[[nodiscard]] std::vector<Solid> build_town_square();

/// Builds `count` pedestrians, whose positions and colours depend on `seed`.
[[nodiscard]] std::vector<Solid> build_pedestrians(int count, int seed);

}  // namespace lume::synthetic
