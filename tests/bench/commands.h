#pragma once

#include <vector>

#include "tests/bench/inputs.h"

namespace lume::bench {

/// An executable, followed by its arguments.
using Command = std::vector<std::string>;

[[nodiscard]] Command make_factor_command(SequenceSize sequence, const std::filesystem::path& scene);
[[nodiscard]] Command make_shape_command(SequenceSize sequence, const std::filesystem::path& scene);
/// Encodes the frames with ffmpeg and libx264 at its default settings.
[[nodiscard]] Command make_x264_command(SequenceSize sequence, const std::filesystem::path& video);
/// Runs `chronolume bench` offscreen. Append "--window" to present to a window.
[[nodiscard]] Command make_frame_timing_command(const std::filesystem::path& scene, Size size, std::string_view style);

/// Return the cached output of the factor, shape or x264 command, which runs if the file is missing. The benchmarks
/// that time those commands overwrite these files.
[[nodiscard]] std::filesystem::path ensure_timelapse_scene(SequenceSize sequence);
[[nodiscard]] std::filesystem::path ensure_shape_scene(SequenceSize sequence);
[[nodiscard]] std::filesystem::path ensure_timelapse_video(SequenceSize sequence);

}  // namespace lume::bench
