#pragma once

#include <cmath>

#include "engine/math/geo_coordinate.h"

namespace lume::media {

/// About 55 km of latitude. The sun's direction is then off by at most 0.36 degrees, less than its own diameter.
inline constexpr double kPositionStepDegrees = 0.5;

/// Rounds latitude and longitude to multiples of kPositionStepDegrees. Every source of a camera position (EXIF, video
/// tags, --location) applies this first, since a scene's clock times and hour angles reveal the position that was used.
[[nodiscard]] inline math::GeoCoordinate round_position(math::GeoCoordinate position) {
    // Adding zero turns -0 into +0, so that the sign does not reveal the hemisphere.
    const auto round_degrees = [](double degrees) {
        return std::round(degrees / kPositionStepDegrees) * kPositionStepDegrees + 0.0;
    };
    return {round_degrees(position.latitude_degrees), round_degrees(position.longitude_degrees)};
}

}  // namespace lume::media
