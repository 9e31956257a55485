#pragma once

#include <array>
#include <cstdint>

#include "analysis/common/tiles.h"
#include "engine/core/image.h"

namespace lume::stereo {

/// The number of image lines that the matcher processes at once.
inline constexpr int kMatcherLanes = analysis::kLinesPerStrip<std::uint8_t>;

/// One byte per line of a strip.
struct alignas(kMatcherLanes) LaneBytes : std::array<std::uint8_t, kMatcherLanes> {};

/// The inputs of the matching cost at one x in a strip of rows.
/// Freeman & Zhang 2002 (section 3) band-pass filter and contrast-normalise their images. The census transform
/// (Zabih & Woodfill 1994) is the limit of that: it keeps only the sign of each local difference, so it is invariant to
/// any increasing tone curve between the eyes.
struct ColumnDescriptor {
    /// Seven bits for the neighbours before the centre in raster order, and seven for those after it.
    std::array<LaneBytes, 2> census;
    std::array<LaneBytes, 3> colour;
    /// The horizontal derivative of luma, biased by 128.
    LaneBytes gradient;
    /// RectifiedPair::valid_masks.
    LaneBytes valid;
    /// The largest difference in any channel from the pixel to the left.
    LaneBytes horizontal_contrast;
};

/// One rectified image in the matcher's layout.
struct ImageDescriptors {
    Size size;
    /// Indexed (x, strip of rows).
    Image<ColumnDescriptor> strips;
    /// The largest difference in any channel from the pixel above, padded to whole tiles.
    Image<std::uint8_t> vertical_contrast;
};

struct StereoDescriptorOptions {
    /// The side of the median filter that precedes the contrast measurement. It removes noise, which would count as
    /// edges, and keeps edges sharp. It must be odd.
    int contrast_median_side_px = 3;
};

[[nodiscard]] ImageDescriptors compute_descriptors(const Image<Rgb8>& image, const Image<std::uint8_t>& valid_mask,
                                                   const StereoDescriptorOptions& options);

/// Rounds `size` up to whole tiles.
[[nodiscard]] inline Size round_up_to_tiles(Size size) {
    return {analysis::count_strips<std::uint8_t>(size.width) * kMatcherLanes,
            analysis::count_strips<std::uint8_t>(size.height) * kMatcherLanes};
}

/// Resamples `plane` to `size` by nearest neighbour, and pads it with zeros to whole tiles.
[[nodiscard]] Image<std::uint8_t> resize_to_tiled_plane(const Image<std::uint8_t>& plane, Size size);

/// Transposes the strip of `tiled_plane` that starts at row `top` into one member of each element of an array of
/// Column. `first_member` is that member of element 0.
template <typename Column>
void transpose_strip(const Image<std::uint8_t>& tiled_plane, int top, LaneBytes& first_member) {
    for (int x = 0; x < tiled_plane.width(); x += kMatcherLanes) {
        analysis::transpose_tile(&tiled_plane(x, top), tiled_plane.width(), first_member.data() + x * sizeof(Column),
                                 sizeof(Column));
    }
}

}  // namespace lume::stereo
