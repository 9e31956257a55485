#include <CLI/CLI.hpp>

#include <format>
#include <memory>
#include <print>
#include <span>
#include <string>
#include <vector>

#include "engine/output/output_guard.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"
#include "viewer/cli/force_option.h"
#include "viewer/export/export_job.h"
#include "viewer/jobs/demo_scenes.h"
#include "viewer/ui/viewer.h"

namespace lume::cli {
namespace {

/// An image that the demo renders when there is no display.
struct DemoImage {
    /// An index into the result of build_demo_scenes().
    std::size_t scene_index;
    const char* file_name;
    std::vector<std::string> setting_assignments;
};

std::vector<DemoImage> list_demo_images() {
    return {{0, "demo-square-morning.png", {"time.frame=10"}},
            {0, "demo-square-afternoon.png", {"time.frame=64"}},
            {0, "demo-square-no-shadows.png", {"time.frame=64", "shadow.strength=0"}},
            {0, "demo-square-no-sun.png", {"time.frame=64", "sun.gain=0"}},
            {1, "demo-coin-front.png", {"shape.order=front"}},
            {1, "demo-coin-back.png", {"shape.order=back"}}};
}

void check_demo_images(const demo::DemoOptions& options) {
    const output::OutputGuard guard{.force = options.force};
    for (const DemoImage& image : list_demo_images())
        guard.check_output(options.output_directory / image.file_name, output::OutputKind::kImage);
}

void render_demo_images(const demo::DemoOptions& options, std::span<const std::filesystem::path> scene_paths,
                        Progress& progress) {
    std::vector<project::LoadedProject> projects;
    projects.reserve(scene_paths.size());
    for (const auto& scene_path : scene_paths) projects.push_back(project::load_project(scene_path));
    for (const DemoImage& image : list_demo_images()) {
        exporting::ExportJob job{.source = projects[image.scene_index],
                                 .output_path = options.output_directory / image.file_name,
                                 .force = options.force};
        project::apply_setting_assignments(image.setting_assignments, *job.source.scene,
                                           job.source.project.render_state.settings);
        exporting::run_export_job(job, progress);
        std::println("{}", escape_control_characters(job.output_path.string()));
    }
}

void run_demo_command(const demo::DemoOptions& arguments) {
    demo::DemoOptions options = arguments.output_directory.empty() ? jobs::make_default_demo_options() : arguments;
    options.width = arguments.width;
    const bool has_display = ui::has_display();
    if (!has_display) check_demo_images(options);
    std::vector<std::filesystem::path> scene_paths;
    run_with_progress_bar([&](Progress& progress) {
        scene_paths = jobs::build_demo_scenes(options, progress);
        progress.add_note(std::format("The demo's footage and scenes are in {}", options.output_directory.string()));
        if (has_display) return;
        render_demo_images(options, scene_paths, progress);
        progress.add_note("There is no display, so the scenes were rendered to images in the same directory.");
    });
    if (has_display) ui::run_viewer({.paths = scene_paths, .autoplay = true});
}

}  // namespace

void add_demo_command(CLI::App& app) {
    const auto arguments = std::make_shared<demo::DemoOptions>();
    CLI::App* command = app.add_subcommand("demo", "Generate, analyse and show one scene of each kind");
    command
        ->add_option("-o,--output", arguments->output_directory,
                     "The output directory; ~/.local/state/chronolume/demo by default")
        ->type_name("DIRECTORY");
    command->add_option("--width", arguments->width, "The width of the time-lapse")
        ->type_name("PIXELS")
        ->check(CLI::Range(160, 3840))
        ->capture_default_str();
    add_force_option(*command, arguments->force);
    command->callback([arguments] { run_demo_command(*arguments); });
}

}  // namespace lume::cli
