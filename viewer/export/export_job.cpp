#include "viewer/export/export_job.h"

#include <format>
#include <variant>
#include <vector>

#include "engine/core/error.h"
#include "engine/media/video/video_writer.h"
#include "engine/output/output_guard.h"
#include "viewer/export/image_sequence.h"
#include "viewer/export/offscreen_renderer.h"
#include "viewer/export/still_export.h"

namespace lume::exporting {
namespace {

/// Returns a guard that protects the files that the project reads, and the scene's footage.
output::OutputGuard make_export_guard(const ExportJob& job) {
    output::OutputGuard guard{.force = job.force, .inputs = {job.source.project.scene_path}};
    guard.footage_checksums =
        std::visit([](const auto& scene) { return scene.origin.marker_checksums; }, *job.source.scene);
    for (const auto& edit : job.source.project.render_state.edits) {
        if (edit->decal_image) guard.inputs.push_back(edit->decal_path);
    }
    return guard;
}

media::VideoCodec select_video_codec(const std::filesystem::path& file) {
    return get_lower_case_extension(file) == ".mov" ? media::VideoCodec::kProRes : media::VideoCodec::kH264;
}

std::string export_video(const ExportJob& job, Progress& progress) {
    const std::string output_name = job.output_path.string();
    if (job.use_16_bit) throw Error("{}: only PNG supports 16 bits per channel; a .mov has 10, as ProRes", output_name);
    make_export_guard(job).check_output(job.output_path, output::OutputKind::kVideo);
    const media::VideoCodec codec = select_video_codec(job.output_path);
    const ExportTimeline timeline(job.source, job.timing);
    const std::vector<double> frames = job.frames.value_or(timeline.list_all_frames()).frames;
    const int frame_count = static_cast<int>(frames.size());

    OffscreenRenderer renderer(job.source, job.size, progress);
    media::VideoWriter writer(job.output_path, renderer.size(), {codec, job.timing.frames_per_second});
    renderer.render_frames(
        frame_count, codec == media::VideoCodec::kProRes,
        [&](int index) { return timeline.get_render_state(frames[index]); },
        [&](const auto& image, int /*index*/) { writer.write_frame(image); }, progress);
    writer.finish();
    return std::format("Wrote {}: {} frames, {:.2f} s", output_name, frame_count,
                       frame_count / job.timing.frames_per_second);
}

std::string export_images(const ExportJob& job, Progress& progress) {
    const ExportTimeline timeline(job.source, job.timing);
    const bool is_sequence = expand_sequence_pattern(job.output_path, 0).has_value();
    const bool uses_timeline = is_sequence || job.frames;
    const FrameList list = job.frames.value_or(is_sequence ? timeline.list_all_frames() : FrameList{{0}});
    const int frame_count = static_cast<int>(list.frames.size());
    if (select_still_format(job.output_path) == StillFormat::kJpeg && job.use_16_bit)
        throw Error("{}: JPEG does not support 16 bits per channel; end the name in .png", job.output_path.string());
    if (!is_sequence && frame_count > 1)
        throw Error("{}: {} frames need numbered files; put %04d in the name", job.output_path.string(), frame_count);

    const output::OutputGuard guard = make_export_guard(job);
    std::vector<std::filesystem::path> files;
    for (int index = 0; index < frame_count; ++index) {
        files.push_back(
            expand_sequence_pattern(job.output_path, list.first_file_number + index).value_or(job.output_path));
        guard.check_output(files.back(), output::OutputKind::kImage);
    }

    const PendingSequence sequence(files);
    OffscreenRenderer(job.source, job.size, progress)
        .render_frames(
            frame_count, job.use_16_bit,
            [&](int index) {
                return uses_timeline ? timeline.get_render_state(list.frames[index]) : job.source.project.render_state;
            },
            [&](const auto& image, int index) { write_still(image, sequence.get_write_path(index)); }, progress);
    sequence.commit();
    return frame_count == 1 ? std::format("Wrote {}", files.front().string())
                            : std::format("Wrote {} images, starting with {}", frame_count, files.front().string());
}

}  // namespace

std::string run_export_job(const ExportJob& job, Progress& progress) {
    return media::has_video_output_extension(job.output_path) ? export_video(job, progress)
                                                              : export_images(job, progress);
}

}  // namespace lume::exporting
