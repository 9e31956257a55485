#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/render/scene_pass.h"
#include "engine/scene/scene.h"
#include "viewer/project/origin/footage_record.h"
#include "viewer/project/scene_info.h"

namespace lume::project {

/// The user's settings, keyframes and edits for one scene. The scene file itself is never modified.
struct Project {
    std::filesystem::path scene_path;
    render::RenderState render_state;
    /// Identifies the source frames that the times in `render_state` refer to.
    FootageRecord footage;
};

/// A project with its scene in memory.
struct LoadedProject {
    Project project;
    std::shared_ptr<const scene::Scene> scene;
    /// hash_project_file() of the project, or 0 for a plain scene.
    std::uint64_t content_hash = 0;
    /// From remap_times(), for the caller to display.
    std::vector<std::string> warnings;
};

/// Whether the extension is .json, in any case.
[[nodiscard]] bool has_project_extension(const std::filesystem::path& path);
/// Whether `path` is a directory, or an existing file that is neither a scene nor a project.
[[nodiscard]] bool is_footage(const std::filesystem::path& path);

/// Loads a project and its scene, or a plain scene as a new project. time.frame defaults to SceneInfo::initial_frame.
/// If the footage was analysed again since the project was saved, its times are remapped to the scene's frames.
[[nodiscard]] LoadedProject load_project(const std::filesystem::path& path);

/// Resets each setting that the scene does not support to its default, and returns one message for each.
[[nodiscard]] std::vector<std::string> reset_unsupported_settings(settings::Settings& settings,
                                                                  const SceneInfo& scene_info);

/// Throws if the scene does not support `settings`. A frame number is checked against the scene's frame count only if
/// it differs from its value in `previous_settings`.
void validate_settings(const settings::Settings& settings, const settings::Settings& previous_settings,
                       const SceneInfo& scene_info);

/// Applies each KEY=VALUE in `assignments`, and then calls validate_settings().
void apply_setting_assignments(std::span<const std::string> assignments, const scene::Scene& scene,
                               settings::Settings& settings);

}  // namespace lume::project
