#include <CLI/CLI.hpp>

#include <filesystem>
#include <memory>
#include <print>
#include <variant>

#include "engine/core/error.h"
#include "engine/output/output_directory.h"
#include "engine/scene/scene.h"
#include "engine/scene/shapetime/layer_export.h"
#include "engine/scene/timelapse/layer_export.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"
#include "viewer/cli/force_option.h"
#include "viewer/jobs/scene_output.h"

namespace lume::cli {
namespace {

struct ExportArguments {
    std::filesystem::path scene_path;
    std::filesystem::path output_directory;
    bool force = false;
};

void run_export_command(const ExportArguments& arguments) {
    const std::filesystem::path& directory = arguments.output_directory;
    if (jobs::has_media_extension(directory) && !is_directory(directory)) {
        throw Error("{}: export writes raw layers to a directory; \"chronolume render\" writes images and video",
                    directory.string());
    }
    const scene::Scene scene = scene::load_scene(arguments.scene_path);
    const auto layers = std::visit([](const auto& kind) { return scene::list_exported_layers(kind); }, scene);
    output::OutputDirectory output(directory, output::DirectoryKind::kExport,
                                   {.force = arguments.force, .inputs = {arguments.scene_path}});
    for (const scene::ExportedLayer& layer : layers) output.check_file(layer.file_name);
    for (const scene::ExportedLayer& layer : layers) output.add_file(layer.file_name, layer.encode());
    output.commit();
    for (const scene::ExportedLayer& layer : layers)
        std::println("{}", escape_control_characters((directory / layer.file_name).string()));
}

}  // namespace

void add_export_command(CLI::App& app) {
    const auto arguments = std::make_shared<ExportArguments>();
    CLI::App* command =
        app.add_subcommand("export", "Write a scene's raw layers as PNG, PFM and CSV; for video, see render");
    command->add_option("scene", arguments->scene_path, "A .lume scene")->required();
    command->add_option("-o,--output", arguments->output_directory, "The output directory")
        ->type_name("DIRECTORY")
        ->required();
    add_force_option(*command, arguments->force);
    command->callback([arguments] { run_export_command(*arguments); });
}

}  // namespace lume::cli
