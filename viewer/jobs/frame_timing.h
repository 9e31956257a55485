#pragma once

#include <functional>
#include <string>

#include "engine/core/stopwatch.h"
#include "viewer/project/project.h"

namespace lume::jobs {

/// Wall-clock times of full-quality frames, each including the wait for the GPU.
struct FrameTimes {
    std::string device_name;
    /// Includes loading the scene.
    double first_frame_ms = 0;
    /// The median over consecutive frames.
    double playback_ms = 0;
    /// The median over frames at random times.
    double seek_ms = 0;
    /// The 99th percentile over both.
    double p99_ms = 0;
};

/// Times `draw_frame(frame)`, which must block until the frame is complete. `load_stopwatch` was started before
/// `loaded` was read.
[[nodiscard]] FrameTimes measure_frame_times(const project::LoadedProject& loaded,
                                             const std::function<void(double)>& draw_frame,
                                             const Stopwatch& load_stopwatch);

/// Calls measure_frame_times() with an offscreen target of `size` pixels. Needs no display.
[[nodiscard]] FrameTimes measure_offscreen_frame_times(const project::LoadedProject& loaded, Size size,
                                                       const Stopwatch& load_stopwatch);

}  // namespace lume::jobs
