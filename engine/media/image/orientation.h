#pragma once

#include "engine/core/image.h"

namespace lume::media {

/// Returns the display size of an image. `orientation` is the TIFF tag: 1 is upright, 6 needs a rotation of 90 degrees
/// clockwise, 3 of 180 degrees, 8 of 90 degrees anticlockwise, and 2, 4, 5 and 7 are their mirror images.
[[nodiscard]] inline Size apply_orientation(Size stored, int orientation) {
    return orientation >= 5 ? Size{stored.height, stored.width} : stored;
}

/// Rotates and mirrors `stored` to its display orientation.
template <typename Pixel>
[[nodiscard]] Image<Pixel> apply_orientation(Image<Pixel> stored, int orientation) {
    if (orientation == 1) return stored;
    const bool is_transposed = orientation >= 5;
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image<Pixel> result(apply_orientation(stored.size(), orientation));
    for (int y = 0; y < result.height(); ++y) {
        for (int x = 0; x < result.width(); ++x) {
            const int source_x = is_transposed ? y : x;
            const int source_y = is_transposed ? x : y;
            result(x, y) = stored(mirror_x ? stored.width() - 1 - source_x : source_x,
                                  mirror_y ? stored.height() - 1 - source_y : source_y);
        }
    }
    return result;
}

}  // namespace lume::media
