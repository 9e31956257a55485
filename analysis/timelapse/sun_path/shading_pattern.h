#pragma once

#include <span>
#include <vector>

#include "engine/core/image.h"

namespace lume::timelapse {

struct ShadingPatternOptions {
    /// One in this many sample pixels is used.
    int pixel_stride = 8;
    /// Linear intensity added before taking the log, to limit noise in dark pixels.
    float intensity_offset = 0.003F;
};

/// The log intensities of one frame's sample pixels, less their mean. It depends on where the shadows lie, and hardly
/// on the exposure. In the difference of two patterns the albedo cancels.
using ShadingPattern = std::vector<float>;

/// `samples` is an entry of BinnedSequence::frame_samples.
[[nodiscard]] ShadingPattern compute_shading_pattern(std::span<const Rgb8> samples,
                                                     const ShadingPatternOptions& options);

/// Mean squared difference, in square natural-log units.
[[nodiscard]] float compute_pattern_distance(const ShadingPattern& a, const ShadingPattern& b);

}  // namespace lume::timelapse
