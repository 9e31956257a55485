
#include <format>

#include "engine/gpu/device.h"
#include "engine/math/statistics.h"
#include "engine/settings/styles.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"
#include "tests/fixtures/viewer_window.h"

namespace lume::bench {
namespace {

constexpr Size kPlaybackWindowSize{1280, 720};

ProcessMeasurement measure_in_window(const std::filesystem::path& scene, std::string_view style) {
    Command command = make_frame_timing_command(scene, kPlaybackWindowSize, style);
    command.emplace_back("--window");
    return measure_process(command, test::VirtualDisplay(kPlaybackWindowSize).get_shell_prelude());
}

/// Returns ffmpeg's median time to seek to a frame and decode it, minus its time to decode the first frame.
double measure_h264_seek_seconds(SequenceSize sequence) {
    constexpr double kFramesPerSecond = 25;
    const auto measure_decode_seconds = [video = ensure_timelapse_video(sequence)](double frame_index) {
        const std::string time = std::format("{}", frame_index / kFramesPerSecond);
        return measure_process({"ffmpeg", "-ss", time, "-i", video, "-frames:v", "1", "-f", "null", "-"}).seconds;
    };
    const std::array seek_fractions{0.13, 0.31, 0.52, 0.74, 0.95};
    return math::compute_quantile(
               math::transform_to_vector(
                   seek_fractions,
                   [&](double fraction) { return measure_decode_seconds(fraction * sequence.frame_count); }),
               0.5) -
           measure_decode_seconds(0);
}

void print_playback_row(const std::string& description, const ProcessMeasurement& measurement,
                        double min_frames_per_second) {
    const FrameTimings timings = parse_frame_timings(measurement);
    print_row({"Playing " + description, format_duration(timings.playback_seconds), "",
               check_lower_limit(1 / timings.playback_seconds, min_frames_per_second, " frames/s"),
               measurement.report_peak_memory()});
}

void print_seek_row(const std::string& description, const ProcessMeasurement& measurement,
                    const std::string& baseline = "") {
    const FrameTimings timings = parse_frame_timings(measurement);
    print_row({"Seeking in " + description, format_duration(timings.seek_seconds), baseline,
               check_upper_limit(timings.seek_seconds / timings.playback_seconds, 1.2, "× the playback frame time")});
}

void benchmark_photo_playback(SequenceSize sequence) {
    const ProcessMeasurement measurement = measure_in_window(ensure_timelapse_scene(sequence), "photo");
    const std::string description = std::format("{} frames of {}", sequence.frame_count, format_size(sequence.size));
    const double load_seconds = parse_frame_timings(measurement).first_frame_seconds;
    print_row({"Opening " + description, format_duration(load_seconds), "", check_upper_limit(load_seconds, 1, " s")});
    print_playback_row(description, measurement, 30);
    print_seek_row(description, measurement,
                   "A seek in H.264: " + format_duration(measure_h264_seek_seconds(sequence)));
}

void benchmark_style_playback() {
    ProcessMeasurement worst_measurement;
    std::string_view worst_style;
    double worst_ratio = 0;
    for (const settings::Style& style : settings::get_styles().subspan(1)) {
        const ProcessMeasurement measurement = measure_in_window(ensure_timelapse_scene(kFullHdTimelapse), style.name);
        print_playback_row(std::format("the full-HD scene as `{}`", style.name), measurement, 15);
        const FrameTimings timings = parse_frame_timings(measurement);
        if (timings.seek_seconds / timings.playback_seconds > worst_ratio)
            std::tie(worst_ratio, worst_measurement, worst_style) =
                std::tuple(timings.seek_seconds / timings.playback_seconds, measurement, style.name);
    }
    print_seek_row(std::format("the full-HD scene as `{}`, the style with the highest ratio", worst_style),
                   worst_measurement);
}

void benchmark_shape_playback(SequenceSize sequence) {
    const ProcessMeasurement measurement = measure_in_window(ensure_shape_scene(sequence), "photo");
    const std::string description = std::format("{} layers of {}", sequence.frame_count, format_size(sequence.size));
    print_playback_row(description, measurement, 30);
    print_seek_row(description, measurement);
}

void benchmark_gpu_playback() {
    constexpr Size kUltraHdSize{3840, 2160};
    if (gpu::Device().is_software()) return print_row({"A 3840x2160 frame on a GPU", "Not measured: no GPU"});
    for (const settings::Style& style : settings::get_styles()) {
        const ProcessMeasurement measurement = measure_process(
            make_frame_timing_command(ensure_timelapse_scene(kFullHdTimelapse), kUltraHdSize, style.name));
        const double seconds = parse_frame_timings(measurement).playback_seconds;
        print_row({std::format("A 3840x2160 frame as `{}`", style.name), format_duration(seconds), "",
                   check_upper_limit(1000 * seconds, 4, " ms"), measurement.report_peak_memory()});
    }
}

}  // namespace

BenchmarkList make_playback_benchmarks() {
    return {{"play-small", [] { benchmark_photo_playback(kPaperTimelapse); }},
            {"play-hd", [] { benchmark_photo_playback(kFullHdTimelapse); }},
            {"play-styles", benchmark_style_playback},
            {"play-shape-small", [] { benchmark_shape_playback(kPaperStereo); }},
            {"play-shape-hd", [] { benchmark_shape_playback(kFullHdStereo); }},
            {"play-gpu", benchmark_gpu_playback}};
}

}  // namespace lume::bench
