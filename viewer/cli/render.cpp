#include <CLI/CLI.hpp>

#include <memory>
#include <optional>
#include <string>

#include "engine/core/allocator.h"
#include "viewer/cli/console.h"
#include "viewer/cli/force_option.h"
#include "viewer/cli/option_values.h"
#include "viewer/cli/render_state_options.h"
#include "viewer/export/export_job.h"

namespace lume::cli {
namespace {

struct RenderArguments {
    std::string input_path;
    std::string output_path;
    std::optional<std::string> frames_text;
    std::optional<std::string> size_text;
    exporting::ExportTiming timing;
    int bit_depth = 8;
    bool force = false;
    RenderStateOptions render_state;
};

exporting::ExportJob make_export_job(const RenderArguments& arguments) {
    const std::optional<Size> size = arguments.size_text.transform(parse_size);
    exporting::ExportJob job{.source = arguments.render_state.open_project(arguments.input_path),
                             .output_path = arguments.output_path,
                             .size = size,
                             .timing = arguments.timing,
                             .use_16_bit = arguments.bit_depth == 16,
                             .force = arguments.force};
    if (arguments.frames_text)
        job.frames =
            parse_frames(*arguments.frames_text, exporting::ExportTimeline(job.source, job.timing).frame_count());
    return job;
}

void run_render_command(const RenderArguments& arguments) {
    configure_allocator_retention();
    const exporting::ExportJob job = make_export_job(arguments);
    run_with_progress_bar([&](Progress& progress) { progress.add_note(exporting::run_export_job(job, progress)); });
}

}  // namespace

void add_render_command(CLI::App& app) {
    const auto arguments = std::make_shared<RenderArguments>();
    CLI::App* command =
        app.add_subcommand("render", "Render a scene or a project to images or video; needs no display");
    command->add_option("input", arguments->input_path, "A .lume scene or a .json project")->required();
    command
        ->add_option("-o,--output", arguments->output_path,
                     "The file to write, such as a.png, a.jpg, dir/%04d.png, a.mp4 (H.264) or a.mov (ProRes)")
        ->type_name("FILE")
        ->required();
    command
        ->add_option("--frames", arguments->frames_text,
                     "The frames to render, such as 3,9.5,40, or the inclusive range A:B")
        ->type_name("LIST");
    command->add_option("--size", arguments->size_text, "The output size in pixels; the scene's size by default")
        ->type_name("WxH");
    command->add_option("--fps", arguments->timing.frames_per_second, "Frames per second")
        ->type_name("RATE")
        ->check(make_range_validator(exporting::kMinFramesPerSecond, exporting::kMaxFramesPerSecond))
        ->capture_default_str();
    command
        ->add_option("--seconds", arguments->timing.duration_seconds,
                     "Stretch the keyframes, or the footage if there are none, to this duration")
        ->type_name("DURATION")
        ->check(make_range_validator(0.01, settings::kMaxAnimationSeconds));
    command->add_option("--bits", arguments->bit_depth, "Bits per channel of a PNG")
        ->type_name("8|16")
        ->check(CLI::IsMember({8, 16}))
        ->capture_default_str();
    arguments->render_state.add_to_command(*command);
    add_force_option(*command, arguments->force);
    command->footer(R"(Examples:
  chronolume render day.lume -o still.png --frames 40 --set shadow.strength=0
  chronolume render day.lume -o golden-hour.mp4 --seconds 10 --look "Golden hour")");
    command->callback([arguments] { run_render_command(*arguments); });
}

}  // namespace lume::cli
