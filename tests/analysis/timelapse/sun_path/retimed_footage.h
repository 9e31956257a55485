#pragma once

#include <functional>

#include "analysis/synthetic/timelapse.h"
#include "analysis/timelapse/factor.h"

namespace lume::test {

/// Changes the metadata of a frame before it is written.
using EditCapture = std::function<void(media::CaptureMetadata& capture, int frame)>;

/// Writes the frames of `truth` as JPEG files with edited EXIF data, and factors them.
[[nodiscard]] scene::TimelapseScene factor_retimed_footage(const synthetic::SyntheticTimelapse& truth,
                                                           const EditCapture& edit_capture,
                                                           const timelapse::FactorOptions& options = {});

/// Largest angle over the frames between the sun of `scene` and that of `truth`.
[[nodiscard]] float measure_max_sun_error_degrees(const scene::TimelapseScene& scene,
                                                  const synthetic::SyntheticTimelapse& truth);

}  // namespace lume::test
