#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/shapetime/shape_job.h"
#include "analysis/timelapse/factor.h"
#include "engine/core/progress.h"
#include "engine/scene/scene.h"

namespace lume::jobs {

/// The subcommands that run an AnalysisJob of each kind.
inline constexpr std::string_view kTimelapseCommandName = "factor";
inline constexpr std::string_view kShapeCommandName = "shape";

/// The options of a time-lapse analysis.
struct TimelapseJob {
    media::FootageOptions footage;
    /// `factor.site.location` is rounded before use, like a position from the footage's metadata.
    timelapse::FactorOptions factor;
    /// If not empty, this image is read into `factor.sky_mask`.
    std::filesystem::path sky_mask_path;
};

/// Describes an analysis, for the command line, the window's loader, the demo and the capture watcher.
struct AnalysisJob {
    /// The footage as the user named it: directories, images or videos. A shape-time job reads ShapeJob::inputs, which
    /// assigns files to cameras, and needs this list only to derive a default `output_path`.
    std::vector<std::filesystem::path> inputs;
    /// ShapeJob::output_path is ignored in favour of `output_path`.
    std::variant<TimelapseJob, shapetime::ShapeJob> kind;
    /// The scene file. If empty, it is the DefaultSceneFile of the first input.
    std::filesystem::path output_path;
    /// The HTML report, which only a time-lapse job supports. If empty, none is written.
    std::filesystem::path report_path;
    /// Replaces files that are not earlier outputs of the same kind.
    bool force = false;
};

struct AnalysisResult {
    std::filesystem::path scene_path;
    /// One line with the scene's path, dimensions and file size, and the elapsed time.
    std::string summary;
};

/// Requests a low-resolution scene ahead of a slow analysis. Short footage and shape-time jobs produce none.
struct PreviewRequest {
    /// Cancels the preview's analysis and receives its notes, which do not apply to the full scene.
    Progress& progress;
    std::function<void(scene::Scene)> on_ready;
};

/// Returns a job with default options: shape-time if `inputs` is a single stereo or depth capture, and otherwise
/// time-lapse.
[[nodiscard]] AnalysisJob make_analysis_job(std::vector<std::filesystem::path> inputs);

/// The subcommand that runs a job of the same kind as `job`.
[[nodiscard]] std::string_view get_command_name(const AnalysisJob& job);

/// The SceneOrigin::fingerprint that the scene of `job` will have. Decodes no frame.
[[nodiscard]] std::uint64_t compute_job_fingerprint(const AnalysisJob& job);

/// Checks the outputs of `job`, analyses its footage, and saves the scene, with its origin, and the report.
/// Diagnostics and skipped files are posted to `progress` as notes. Throws Error for unusable input, and Cancelled.
AnalysisResult run_analysis_job(const AnalysisJob& job, Progress& progress, const PreviewRequest* preview = nullptr);

}  // namespace lume::jobs
