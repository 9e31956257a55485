#pragma once

#include <span>
#include <vector>

#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

struct ResidualEncodingOptions {
    /// On libjpeg's scale of 1 to 100.
    int jpeg_quality = 94;
    DecodeBatchOptions batch;
};

/// Decodes `footage` from its first frame, registers each frame by `motions`, and returns one JPEG per frame of
/// 128 + (frame - reconstruction) / 2, in sRGB codes. Runs as one stage of `progress`. Throws if the footage no longer
/// has the frame size or the frame count of `scene`.
[[nodiscard]] std::vector<Bytes> encode_residuals(media::FrameSource& footage, std::span<const FrameMotion> motions,
                                                  const scene::TimelapseScene& scene,
                                                  const ResidualEncodingOptions& options, ProgressRange progress);

}  // namespace lume::timelapse
