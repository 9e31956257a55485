#include <format>

#include "engine/media/video/video_writer.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/timing.h"
#include "tests/support/scratch_directory.h"
#include "viewer/export/export_timeline.h"
#include "viewer/export/offscreen_renderer.h"

namespace lume::bench {
namespace {

/// Times the encoder alone, with the export's settings, on frames that are already in memory.
double measure_encoding_seconds(const std::filesystem::path& scene, int frame_count, const std::filesystem::path& video,
                                media::VideoCodec codec) {
    std::vector<Image<Rgb8>> images(frame_count);
    {
        const project::LoadedProject loaded = project::load_project(scene);
        const exporting::ExportTimeline timeline(loaded, {});
        Progress progress;
        exporting::OffscreenRenderer renderer(loaded, std::nullopt, progress);
        for (int i = 0; i < frame_count; ++i) images[i] = renderer.render_image(timeline.get_render_state(i));
    }
    return measure_median_seconds([&] {
        media::VideoWriter writer(video, images[0].size(), {codec});
        for (const Image<Rgb8>& image : images) writer.write_frame(image);
        writer.finish();
    });
}

/// Estimates the time to load the scene and render `frame_count` frames, without read-back.
double estimate_rendering_seconds(SequenceSize sequence, int frame_count) {
    Command command = make_frame_timing_command(ensure_timelapse_scene(sequence), sequence.size, "photo");
    // `chronolume bench` plays 60 frames; centre them in the exported range.
    command.insert(command.end(), {"--set", std::format("time.frame={}", frame_count / 2 - 30)});
    const FrameTimings timings = parse_frame_timings(measure_process(command));
    return timings.first_frame_seconds + (frame_count - 1) * timings.playback_seconds;
}

void benchmark_export(SequenceSize sequence, int frame_count, media::VideoCodec codec) {
    const test::ScratchDirectory scratch;
    const bool is_prores = codec == media::VideoCodec::kProRes;
    const std::filesystem::path video = scratch / (is_prores ? "export.mov" : "export.mp4");
    const ProcessMeasurement measurement =
        measure_median_process({kProgramPath, "render", ensure_timelapse_scene(sequence), "--frames",
                                std::format("0:{}", frame_count - 1), "-o", video});
    const double rendering_seconds = estimate_rendering_seconds(sequence, frame_count);
    const double encoding_seconds =
        measure_encoding_seconds(ensure_timelapse_scene(sequence), frame_count, video, codec);
    print_row({std::format("Exporting {} frames of {} as {}", frame_count, format_size(sequence.size),
                           is_prores ? "ProRes" : "H.264"),
               format_duration(measurement.seconds),
               std::format("Rendering alone: {}; encoding alone: {}", format_duration(rendering_seconds),
                           format_duration(encoding_seconds)),
               check_lower_limit(std::max(rendering_seconds, encoding_seconds) / measurement.seconds, 0.8,
                                 "× the speed of the slower stage"),
               measurement.report_peak_memory()});
}

}  // namespace

BenchmarkList make_export_benchmarks() {
    return {{"export-small", [] { benchmark_export(kPaperTimelapse, 600, media::VideoCodec::kH264); }},
            {"export-hd", [] { benchmark_export(kFullHdTimelapse, 120, media::VideoCodec::kH264); }},
            {"export-prores", [] { benchmark_export(kFullHdTimelapse, 60, media::VideoCodec::kProRes); }}};
}

}  // namespace lume::bench
