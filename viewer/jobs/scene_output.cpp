#include "viewer/jobs/scene_output.h"

#include <format>

#include "engine/core/error.h"
#include "engine/media/sequence/input_listing.h"
#include "viewer/project/origin/footage_origin.h"
#include "viewer/project/project.h"

namespace lume::jobs {
namespace {

std::filesystem::path check_scene_output(const std::filesystem::path& file, const output::OutputGuard& guard) {
    require_distinct_from_inputs(file, guard.inputs);
    if (has_media_extension(file) || project::has_project_extension(file)) {
        throw Error(
            "{}: the result is a scene, so end its name in .lume; \"chronolume render\" converts it to images or video",
            file.string());
    }
    guard.check_output(file, output::OutputKind::kScene);
    return file;
}

std::filesystem::path choose_default_scene_path(const DefaultSceneFile& default_file) {
    const std::filesystem::path base_name = get_default_scene_path(default_file.input);
    std::filesystem::path name = base_name;
    for (int number = 2; exists(symlink_status(name)) && !project::is_scene_of_footage(name, default_file.fingerprint);
         ++number) {
        name = std::format("{}-{}.lume", base_name.stem().string(), number);
    }
    return name;
}

}  // namespace

std::filesystem::path get_default_scene_path(const std::filesystem::path& input) {
    const auto canonical_input = std::filesystem::weakly_canonical(std::filesystem::absolute(input));
    return (is_directory(canonical_input) ? canonical_input.filename() : canonical_input.stem()) += ".lume";
}

bool has_media_extension(const std::filesystem::path& file) {
    const std::string extension = get_lower_case_extension(file);
    return media::is_video_extension(extension) || extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
           extension == ".gif";
}

SceneOutput::SceneOutput(const std::filesystem::path& file, const output::OutputGuard& guard)
    : file_(std::make_unique<PendingFile>(check_scene_output(file, guard))) {}

SceneOutput::SceneOutput(const DefaultSceneFile& default_file)
    : default_file_(default_file), file_(std::make_unique<PendingFile>(choose_default_scene_path(default_file))) {}

void SceneOutput::save(const scene::Scene& scene, Progress& progress) {
    progress.begin_stage("Saving", 1);
    const Bytes bytes = scene::encode_scene(scene);
    progress.throw_if_cancelled();
    file_->append(bytes);
    if (default_file_) {
        if (const auto name = choose_default_scene_path(*default_file_); name != get_path()) {
            file_ = std::make_unique<PendingFile>(name);
            file_->append(bytes);
        }
        if (const auto base_name = get_default_scene_path(default_file_->input); base_name != get_path()) {
            progress.add_note(
                std::format("{} exists and is not known to be a scene of this footage, so the scene is {}",
                            base_name.string(), get_path().string()));
        }
    }
    file_->commit();
    saved_byte_count_ = bytes.size();
}

std::string SceneOutput::format_size_and_time() const {
    return std::format("{:.2f} MB, {:.1f} s", static_cast<double>(saved_byte_count_) / 1e6,
                       stopwatch_.get_elapsed_seconds());
}

}  // namespace lume::jobs
