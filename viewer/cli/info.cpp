#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>
#include <memory>
#include <print>
#include <variant>

#include "engine/scene/scene.h"
#include "engine/scene/shapetime/serialisation.h"
#include "engine/scene/timelapse/serialisation.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"
#include "viewer/project/project.h"

namespace lume::cli {
namespace {

using SceneProperties = nlohmann::ordered_json;

SceneProperties list_scene_properties(const scene::TimelapseScene& scene) {
    SceneProperties properties{{"kind", scene::kTimelapseKind},
                               {"width", scene.size().width},
                               {"height", scene.size().height},
                               {"frames", scene.frame_count()},
                               {"error", std::round(scene.fit_summary.relative_rms_error * 1e4) / 1e4},
                               {"sky", !scene.sky.images.empty()},
                               {"detail", !scene.residual_jpegs.empty()},
                               {"normals", scene.has_measured_normals ? "measured" : "pseudo"}};
    if (scene.has_timestamps) {
        constexpr double kSecondsPerCentihour = 36;
        const double span_seconds = scene.frames.back().clock_seconds - scene.frames.front().clock_seconds;
        properties["hours"] = std::round(span_seconds / kSecondsPerCentihour) / 100;
    }
    if (scene.has_location) properties["latitude"] = std::round(scene.latitude_degrees * 1e2) / 1e2;
    properties["warnings"] = scene.fit_summary.warnings;
    return properties;
}

SceneProperties list_scene_properties(const scene::ShapeScene& scene) {
    SceneProperties properties{{"kind", scene::kShapeKind},
                               {"width", scene.size().width},
                               {"height", scene.size().height},
                               {"frames", scene.frame_count()},
                               {"views", scene.views.size()}};
    for (const scene::LayerSource& source : scene.sources) properties["source_frames"].push_back(source.frame_index);
    for (const scene::LayerSource& source : scene.sources) properties["source_names"].push_back(source.name);
    return properties;
}

/// Prints one line per property. An array of strings gets one line per element.
void print_properties(const SceneProperties& properties) {
    const auto format_value = [](const SceneProperties& value) {
        return escape_control_characters(value.is_string() ? value.get<std::string>() : value.dump());
    };
    for (const auto& property : properties.items()) {
        const SceneProperties& value = property.value();
        const bool is_string_array = value.is_array() && (value.empty() || value.front().is_string());
        for (const SceneProperties& line : is_string_array ? value : SceneProperties::array({value}))
            std::println("{:<14} {}", property.key(), format_value(line));
    }
}

}  // namespace

void add_info_command(CLI::App& app) {
    const auto input_path = std::make_shared<std::filesystem::path>();
    CLI::App* command = app.add_subcommand("info", "Print the properties of a scene");
    command->add_option("scene", *input_path, "A .lume scene or a .json project")->required();
    const CLI::Option* json_flag = command->add_flag("--json")->description("Print them as JSON");
    command->callback([input_path, json_flag] {
        const project::LoadedProject loaded = project::load_project(*input_path);
        SceneProperties properties =
            std::visit([](const auto& scene) { return list_scene_properties(scene); }, *loaded.scene);
        properties["bytes"] = std::filesystem::file_size(loaded.project.scene_path);
        if (*json_flag) {
            std::println("{}", properties.dump(2));
        } else {
            print_properties(properties);
        }
    });
}

}  // namespace lume::cli
