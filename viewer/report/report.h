#pragma once

#include <cstddef>
#include <string>

#include "analysis/timelapse/evaluate/evaluation_result.h"
#include "engine/media/sequence/frame_source.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::report {

/// Returns a self-contained HTML page with the warnings, layers, curves and reconstruction error of `scene`, whose file
/// size is `scene_bytes`. `footage` supplies only its name, its frame order and its skipped files.
[[nodiscard]] std::string format_report_page(const media::FrameSource& footage, const scene::TimelapseScene& scene,
                                             std::size_t scene_bytes, const timelapse::FitEvaluation& evaluation);

}  // namespace lume::report
