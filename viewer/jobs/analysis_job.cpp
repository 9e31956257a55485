#include "viewer/jobs/analysis_job.h"

#include <format>
#include <optional>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/output_marker.h"
#include "engine/media/metadata/position_privacy.h"
#include "engine/media/stereo/input_detection.h"
#include "viewer/jobs/scene_output.h"
#include "viewer/jobs/timelapse_preview.h"
#include "viewer/project/origin/footage_origin.h"
#include "viewer/report/report.h"

namespace lume::jobs {
namespace {

/// `footage` is a FrameSource or StereoInputs. Its files are hashed only if `job` has no output path.
SceneOutput open_scene_output(const AnalysisJob& job, const output::OutputGuard& guard, const auto& footage) {
    if (!job.output_path.empty()) return SceneOutput(job.output_path, guard);
    if (job.inputs.empty()) throw Error("the analysis has no output path, and no input to derive one from");
    return SceneOutput(DefaultSceneFile{job.inputs.front(), project::compute_fingerprint(footage)});
}

std::filesystem::path check_report_output(const std::filesystem::path& report_path,
                                          const std::filesystem::path& scene_path, const output::OutputGuard& guard) {
    if (output::resolve_output_path(report_path) == output::resolve_output_path(scene_path))
        throw Error("{}: the scene and the report need different names", report_path.string());
    guard.check_output(report_path, output::OutputKind::kReport);
    return report_path;
}

// Time-lapse jobs.

std::string_view get_kind_command_name(const TimelapseJob& /*kind*/) {
    return kTimelapseCommandName;
}

std::uint64_t compute_kind_fingerprint(const AnalysisJob& job, const TimelapseJob& kind) {
    return project::compute_fingerprint(media::FrameSource(job.inputs, kind.footage));
}

AnalysisResult run_kind(const AnalysisJob& job, const TimelapseJob& kind, Progress& progress,
                        const PreviewRequest* preview) {
    media::FrameSource footage(job.inputs, kind.footage);
    output::OutputGuard guard{.force = job.force, .inputs = footage.list_files()};
    timelapse::FactorOptions options = kind.factor;
    options.site.location = options.site.location.transform(media::round_position);
    if (!kind.sky_mask_path.empty()) {
        options.sky_mask = media::read_image(kind.sky_mask_path);
        guard.inputs.push_back(kind.sky_mask_path);
    }
    SceneOutput output = open_scene_output(job, guard, footage);
    std::optional<PendingFile> report_file;
    if (!job.report_path.empty()) report_file.emplace(check_report_output(job.report_path, output.get_path(), guard));

    if (preview && needs_preview(footage)) {
        progress.begin_stage("Computing a preview", 0);
        if (auto preview_scene = try_analyse_preview(job.inputs, preview->progress))
            preview->on_ready(std::move(*preview_scene));
        progress.throw_if_cancelled();
    }

    timelapse::FitEvaluation evaluation;
    scene::Scene result = timelapse::factor_footage(footage, options, progress, report_file ? &evaluation : nullptr);
    auto& scene = std::get<scene::TimelapseScene>(result);
    scene.origin = project::compute_origin(footage);
    output.save(result, progress);

    if (report_file) {
        const std::string page = report::format_report_page(footage, scene, output.get_saved_byte_count(), evaluation);
        report_file->append(media::insert_output_marker(as_byte_span(page), media::MarkerFormat::kHtml));
        report_file->commit();
    }
    const std::vector<media::SkippedFile> skipped_files = footage.get_skipped_files();
    for (const std::string& line : media::format_skipped_files(skipped_files)) progress.add_note(line);
    return {output.get_path(), std::format("{}: {} frames of {}x{} used, ordered by {}; {} skipped. Error {:.1f}%, {}.",
                                           output.get_path().string(), scene.frame_count(), scene.size().width,
                                           scene.size().height, footage.describe_frame_order(), skipped_files.size(),
                                           100 * scene.fit_summary.relative_rms_error, output.format_size_and_time())};
}

// Shape-time jobs.

std::string_view get_kind_command_name(const shapetime::ShapeJob& /*kind*/) {
    return kShapeCommandName;
}

std::uint64_t compute_kind_fingerprint(const AnalysisJob& /*job*/, const shapetime::ShapeJob& kind) {
    return project::compute_fingerprint(kind.inputs);
}

AnalysisResult run_kind(const AnalysisJob& job, shapetime::ShapeJob kind, Progress& progress,
                        const PreviewRequest* /*preview*/) {
    if (!job.report_path.empty()) throw Error("{}: only a time-lapse analysis has a report", job.report_path.string());
    SceneOutput output = open_scene_output(job, {.force = job.force}, kind.inputs);
    // run_shape_job() lists the input files, so it checks that the output is not one of them.
    kind.output_path = job.output_path;

    scene::Scene result = shapetime::run_shape_job(kind, progress);
    auto& scene = std::get<scene::ShapeScene>(result);
    scene.origin = project::compute_origin(kind.inputs, scene);
    output.save(result, progress);
    return {output.get_path(),
            std::format("{}: {} layer{} of {}x{}{}; {}.", output.get_path().string(), scene.frame_count(),
                        scene.frame_count() == 1 ? "" : "s", scene.size().width, scene.size().height,
                        scene.views.size() > 1 ? " for each eye" : "", output.format_size_and_time())};
}

}  // namespace

AnalysisJob make_analysis_job(std::vector<std::filesystem::path> inputs) {
    const auto stereo_inputs = inputs.size() == 1 ? media::detect_stereo_inputs(inputs.front()) : std::nullopt;
    AnalysisJob job{.inputs = std::move(inputs)};
    if (stereo_inputs) job.kind = shapetime::ShapeJob{.inputs = *stereo_inputs};
    return job;
}

std::string_view get_command_name(const AnalysisJob& job) {
    return std::visit([](const auto& kind) { return get_kind_command_name(kind); }, job.kind);
}

std::uint64_t compute_job_fingerprint(const AnalysisJob& job) {
    return std::visit([&](const auto& kind) { return compute_kind_fingerprint(job, kind); }, job.kind);
}

AnalysisResult run_analysis_job(const AnalysisJob& job, Progress& progress, const PreviewRequest* preview) {
    return std::visit([&](const auto& kind) { return run_kind(job, kind, progress, preview); }, job.kind);
}

}  // namespace lume::jobs
