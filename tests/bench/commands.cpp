#include "tests/bench/commands.h"

#include <format>

#include "tests/bench/timing.h"

namespace lume::bench {

namespace fs = std::filesystem;

Command make_factor_command(SequenceSize sequence, const fs::path& scene) {
    return {kProgramPath, "factor", ensure_timelapse_directory(sequence), "-o", scene};
}

Command make_shape_command(SequenceSize sequence, const fs::path& scene) {
    const fs::path directory = ensure_stereo_directory(sequence);
    return {kProgramPath, "shape", "--left", directory / "left", "--right", directory / "right", "-o", scene};
}

Command make_x264_command(SequenceSize sequence, const fs::path& video) {
    const fs::path frames = ensure_timelapse_directory(sequence) / "IMG_%04d.jpg";
    return {"ffmpeg", "-y", "-i", frames, "-c:v", "libx264", "-pix_fmt", "yuv420p", video};
}

Command make_frame_timing_command(const fs::path& scene, Size size, std::string_view style) {
    return {kProgramPath, "bench", scene, "--size", format_size(size), "--set", std::format("style.name={}", style)};
}

fs::path ensure_timelapse_scene(SequenceSize sequence) {
    return ensure_cached_path("day-" + sequence.format_name() + ".lume",
                              [&](const fs::path& file) { measure_process(make_factor_command(sequence, file)); });
}

fs::path ensure_shape_scene(SequenceSize sequence) {
    return ensure_cached_path("pairs-" + sequence.format_name() + ".lume",
                              [&](const fs::path& file) { measure_process(make_shape_command(sequence, file)); });
}

fs::path ensure_timelapse_video(SequenceSize sequence) {
    return ensure_cached_path("day-" + sequence.format_name() + ".mp4",
                              [&](const fs::path& file) { measure_process(make_x264_command(sequence, file)); });
}

}  // namespace lume::bench
