#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/shadows/edge_codec.h"
#include "analysis/timelapse/shadows/shadow_edges.h"

namespace lume::timelapse {

struct ShadowPackingOptions {
    /// Each span after the first requires this many bins.
    std::size_t bins_per_extra_span = 28;
    /// Spans after the first may use 1 / texel_budget_divisor of the scene format's shadow texels.
    std::size_t texel_budget_divisor = 4;
    /// Approximate number of pixels on which a span count is tested.
    std::size_t sample_pixel_count = 4999;
    /// A span count is accepted if at most one in this many lit pixels has more edges than a span stores.
    int lit_pixels_per_overflow = 20;
    /// A span boundary may move by 1 / boundary_search_divisor of a span.
    int boundary_search_divisor = 3;
    /// It moves to a bin whose sun-to-sky ratio is below this fraction of the ratio at the best boundary so far.
    float boundary_ratio_fraction = 0.5F;
    /// Smallest edge width that remains after removing the blur of a multi-frame bin.
    float min_deblurred_width_bins = 0.5F;
};

/// Encodes `edges` in the scene's format: four sunlit intervals per pixel in each span of frames. It uses the fewest
/// spans with which nearly every pixel keeps all its edges. The other pixels lose their shortest lit or shadowed
/// intervals.
[[nodiscard]] std::vector<scene::ShadowSpan> pack_shadows(const ShadowEdges& edges, std::span<const TimeBin> bins,
                                                          const IlluminationCurves& curves,
                                                          const ShadowPackingOptions& options,
                                                          const EdgeCodecOptions& codec_options);

}  // namespace lume::timelapse
