#pragma once

namespace lume::math {

/// A position on the Earth. North and east are positive.
struct GeoCoordinate {
    double latitude_degrees = 0;
    double longitude_degrees = 0;
};

}  // namespace lume::math
