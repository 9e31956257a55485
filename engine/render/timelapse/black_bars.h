#pragma once

#include "engine/core/rect.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::render {

/// Values are the largest sRGB channel, from 0 to 1, of the brightest frame as shot. A line is a row or a column.
struct BlackBarOptions {
    /// No sample of a bar's lines exceeds this value, which is just above the black level of limited-range video.
    float max_bar_value = 0.07F;
    /// A bar has a straight edge, unlike a dark foreground: this far inside it, in pixels, more than this fraction of
    /// a line exceeds `max_bar_value`.
    int edge_width_pixels = 3;
    float min_content_fraction = 0.5F;
    /// Approximate number of samples of each line.
    int line_sample_count = 256;
};

/// Returns the pixels of `scene` that lie between the black bars of letterboxed or pillarboxed footage. That is the
/// whole image if there are no bars. A bar with burned-in text does not count.
[[nodiscard]] Rect find_content_rect(const scene::TimelapseScene& scene, const BlackBarOptions& options = {});

}  // namespace lume::render
