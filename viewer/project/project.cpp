#include "viewer/project/project.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "engine/core/text.h"
#include "viewer/project/serialization/project_file.h"

namespace lume::project {

bool has_project_extension(const std::filesystem::path& path) {
    return get_lower_case_extension(path) == ".json";
}

bool is_footage(const std::filesystem::path& path) {
    if (is_directory(path)) return true;
    if (!is_regular_file(path) || has_project_extension(path) || get_lower_case_extension(path) == ".lume")
        return false;
    return !scene::has_scene_signature(path);
}

LoadedProject load_project(const std::filesystem::path& path) {
    constexpr double kUnsetFrame = -1;
    LoadedProject loaded{.project = {.scene_path = path}};
    Project& project = loaded.project;
    project.render_state.settings.time.frame = kUnsetFrame;
    if (has_project_extension(path)) {
        // Hash before reading, so that a write during the load is later detected as a conflict.
        loaded.content_hash = hash_project_file(path);
        project = read_project(path, project.render_state.settings);
    }
    loaded.scene = std::make_shared<const scene::Scene>(scene::load_scene(project.scene_path));
    const scene::SceneOrigin origin = resolve_origin(*loaded.scene);
    loaded.warnings = remap_times(project.footage, origin, project.render_state);
    if (project.render_state.settings.time.frame < 0)
        project.render_state.settings.time.frame = get_scene_info(*loaded.scene).initial_frame;
    project.footage = make_footage_record(origin, project.render_state);
    return loaded;
}

std::vector<std::string> reset_unsupported_settings(settings::Settings& settings, const SceneInfo& scene_info) {
    std::vector<std::string> messages;
    if (settings.shape.stereo != settings::ShapeStereo::kLeft && !scene_info.has_right_view) {
        messages.emplace_back(
            "shape.stereo needs the right eye's view; make the scene with chronolume shape --both-views");
        settings.shape.stereo = settings::ShapeStereo::kLeft;
    }
    if (!std::ranges::contains(scene_info.view_layers, settings.view.layer)) {
        const auto get_layer_name = [](settings::ViewLayer layer) {
            return settings::get_setting(&settings::ViewSettings::layer).choices[static_cast<std::size_t>(layer)];
        };
        messages.push_back(std::format(
            "view.layer cannot be \"{}\" for this kind of scene; it takes {}", get_layer_name(settings.view.layer),
            join_text(scene_info.view_layers | std::views::transform(get_layer_name), ", ")));
        settings.view.layer = settings::ViewLayer::kComposite;
    }
    return messages;
}

void validate_settings(const settings::Settings& settings, const settings::Settings& previous_settings,
                       const SceneInfo& scene_info) {
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        if (setting.type != settings::SettingType::kFrame) continue;
        const double frame = setting.get_number(settings);
        if (frame != setting.get_number(previous_settings) && frame > scene_info.get_last_frame())
            throw Error("{} cannot be {}; the scene has frames 0 to {}", setting.key, frame,
                        scene_info.get_last_frame());
    }
    settings::Settings supported_settings = settings;
    if (const auto messages = reset_unsupported_settings(supported_settings, scene_info); !messages.empty())
        throw Error("{}", messages.front());
}

void apply_setting_assignments(std::span<const std::string> assignments, const scene::Scene& scene,
                               settings::Settings& settings) {
    const settings::Settings previous_settings = settings;
    for (const std::string& assignment : assignments) settings::assign_setting(settings, assignment);
    validate_settings(settings, previous_settings, get_scene_info(scene));
}

}  // namespace lume::project
