#pragma once

#include <span>

#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/shadows/edge_codec.h"

namespace lume::timelapse {

/// A pair of neighbours has half weight if their mean time differs from the pixel's by the tolerance, which is
/// tolerance_bins + tolerance_widths * the edge's width.
struct ShadowSmoothingOptions {
    float tolerance_bins = 0.12F;
    float tolerance_widths = 0.1F;
    /// Half the time difference within a pair that halves its weight, in tolerances.
    float gradient_tolerance = 8;
};

/// Replaces the time and width of each edge in `spans` by a robust weighted mean over the matching edges of a 5x5
/// neighbourhood. A per-pixel estimate is noisy, and is biased by the edge's phase within its bin, which would cause
/// banding in every penumbra.
void smooth_shadows(std::span<scene::ShadowSpan> spans, std::span<const TimeBin> bins,
                    const ShadowSmoothingOptions& options = {}, const EdgeCodecOptions& codec_options = {});

}  // namespace lume::timelapse
