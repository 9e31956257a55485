#include "viewer/jobs/async_loader.h"

#include <unistd.h>

#include <array>
#include <chrono>
#include <format>
#include <utility>

#include "viewer/jobs/analysis_job.h"
#include "viewer/jobs/demo_scenes.h"
#include "viewer/jobs/scene_output.h"
#include "viewer/project/origin/scene_lookup.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::jobs {
namespace {

namespace fs = std::filesystem;

fs::path get_fallback_scene_directory() {
    return project::get_state_directory() / "scenes";
}

/// A sibling of the single input, or of the directory that contains the first of several inputs.
fs::path get_preferred_scene_path(const std::vector<fs::path>& inputs) {
    const fs::path first_input = fs::weakly_canonical(fs::absolute(inputs.front()));
    const fs::path footage_path = inputs.size() > 1 ? first_input.parent_path() : first_input;
    return footage_path.parent_path() / get_default_scene_path(footage_path);
}

/// Returns an unused variant of `preferred_path`. If its directory is read-only, as a memory card may be, the result is
/// in the fallback directory.
fs::path choose_scene_path(const fs::path& preferred_path) {
    const bool is_writable = access(preferred_path.parent_path().c_str(), W_OK) == 0;
    return project::find_unused_path(is_writable ? preferred_path
                                                 : get_fallback_scene_directory() / preferred_path.filename());
}

/// Returns a document for `scene` in memory, with the `scene_path` at which the full scene will be saved.
std::unique_ptr<project::Document> make_preview_document(scene::Scene scene, const fs::path& scene_path) {
    const render::RenderState state{{.time = {.frame = project::get_scene_info(scene).initial_frame}}};
    return std::make_unique<project::Document>(
        scene_path,
        project::LoadedProject{{scene_path, state}, std::make_shared<const scene::Scene>(std::move(scene))});
}

}  // namespace

AsyncLoader::AsyncLoader(std::vector<fs::path> paths)
    : task_(std::async(std::launch::async, [this, owned_paths = std::move(paths)] { load_paths(owned_paths); })) {}

AsyncLoader::AsyncLoader(DemoTag)
    : task_(std::async(std::launch::async,
                       [this] { load_paths(build_demo_scenes(make_default_demo_options(), progress_)); })) {}

AsyncLoader::~AsyncLoader() {
    cancel();
}

void AsyncLoader::cancel() {
    progress_.cancel();
    preview_progress_.cancel();
}

bool AsyncLoader::is_done() const {
    return task_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::vector<std::unique_ptr<project::Document>> AsyncLoader::take_documents() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(ready_documents_, {});
}

void AsyncLoader::enqueue_document(std::unique_ptr<project::Document> document) {
    const std::scoped_lock lock(mutex_);
    ready_documents_.push_back(std::move(document));
}

void AsyncLoader::load_paths(const std::vector<fs::path>& paths) {
    progress_.begin_stage("Opening", 0);
    std::vector<fs::path> footage_paths;
    for (const fs::path& path : paths) {
        if (project::is_footage(path)) {
            footage_paths.push_back(path);
        } else {
            enqueue_document(std::make_unique<project::Document>(path));
        }
    }
    if (!footage_paths.empty()) load_footage(footage_paths);
}

void AsyncLoader::load_footage(const std::vector<fs::path>& inputs) {
    AnalysisJob job = make_analysis_job(inputs);
    const fs::path preferred_path = get_preferred_scene_path(inputs);
    const std::array search_directories{preferred_path.parent_path(), get_fallback_scene_directory()};
    if (auto document = project::open_existing_analysis(compute_job_fingerprint(job), search_directories)) {
        progress_.add_note(std::format("This footage was analysed before; opened {}", document->get_path().string()));
        enqueue_document(std::move(document));
        return;
    }
    job.output_path = choose_scene_path(preferred_path);
    const PreviewRequest preview{preview_progress_, [&](scene::Scene scene) {
                                     enqueue_document(make_preview_document(std::move(scene), job.output_path));
                                 }};
    const AnalysisResult result = run_analysis_job(job, progress_, &preview);
    progress_.add_note(std::format("Saved the scene as {}", result.scene_path.string()));
    enqueue_document(std::make_unique<project::Document>(result.scene_path));
}

}  // namespace lume::jobs
