#include "viewer/jobs/demo_scenes.h"

#include <array>

#include "viewer/jobs/analysis_job.h"
#include "viewer/jobs/scene_output.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::jobs {

demo::DemoOptions make_default_demo_options() {
    return {.output_directory = project::get_state_directory() / "demo", .force = true};
}

std::vector<std::filesystem::path> build_demo_scenes(const demo::DemoOptions& options, Progress& progress) {
    const std::filesystem::path square_directory = options.output_directory / demo::kDemoSquareName;
    const std::filesystem::path coin_directory = options.output_directory / demo::kDemoCoinName;
    const std::array demo_jobs{AnalysisJob{.inputs = {square_directory},
                                           .kind = TimelapseJob{},
                                           .output_path = square_directory.string() + ".lume",
                                           .force = options.force},
                               AnalysisJob{.inputs = {coin_directory},
                                           .kind = shapetime::ShapeJob{.inputs = {.left = {coin_directory / "left"},
                                                                                  .right = {coin_directory / "right"}},
                                                                       .stereo = {.both_views = true}},
                                           .output_path = coin_directory.string() + ".lume",
                                           .force = options.force}};
    // Throws before any footage is generated if a scene cannot be written.
    for (const AnalysisJob& job : demo_jobs) static_cast<void>(SceneOutput(job.output_path, {.force = job.force}));
    demo::write_demo_footage(options, progress);
    std::vector<std::filesystem::path> scene_paths;
    scene_paths.reserve(demo_jobs.size());
    for (const AnalysisJob& job : demo_jobs) scene_paths.push_back(run_analysis_job(job, progress).scene_path);
    return scene_paths;
}

}  // namespace lume::jobs
