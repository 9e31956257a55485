#include <CLI/CLI.hpp>

#include <algorithm>
#include <format>
#include <memory>
#include <string>
#include <vector>

#include "engine/core/error.h"
#include "engine/media/stereo/input_detection.h"
#include "viewer/cli/analysis_command.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/force_option.h"
#include "viewer/cli/option_values.h"

namespace lume::cli {
namespace {

std::vector<int> parse_frame_indices(const std::string& text) {
    std::vector<int> indices;
    for (const double frame : parse_frames(text, media::kMaxFootageFrameCount).frames) {
        indices.push_back(static_cast<int>(frame));
        if (indices.back() != frame) throw Error("--frames takes integer frame indices, not {}", frame);
    }
    return indices;
}

/// Adds the options that name the footage. The positional argument goes to `captures`.
void add_shape_input_options(CLI::App& command, shapetime::ShapeJob& job,
                             std::vector<std::filesystem::path>& captures) {
    media::StereoInputs& inputs = job.inputs;
    auto* left = command.add_option("--left", inputs.left, "The left camera: a directory, image files or a video")
                     ->type_name("FOOTAGE");
    auto* right = command.add_option("--right", inputs.right, "The right camera")->type_name("FOOTAGE");
    auto* stereo =
        command.add_option("--stereo", inputs.stereo, "Side-by-side or over-under images or video, MPO or JPS")
            ->type_name("FOOTAGE");
    auto* colour =
        command.add_option("--color,--colour", inputs.colour, "A depth camera's colour images")->type_name("FOOTAGE");
    auto* depth =
        command.add_option("--depth", inputs.depth, "Depth images aligned to the colour images: 16-bit PNG or PFM")
            ->type_name("FOOTAGE");
    command
        .add_option_function<std::string>(
            "capture", [&captures](const std::string& path) { captures = {path}; },
            "A directory that contains left and right, color and depth, or stereo; or any input of --stereo")
        ->excludes(left)
        ->excludes(stereo)
        ->excludes(colour);
    left->needs(right)->excludes(stereo)->excludes(colour);
    right->needs(left);
    colour->needs(depth)->excludes(stereo);
    depth->needs(colour);

    const std::vector<std::string> layout_names(media::kStereoLayoutNames.begin(), media::kStereoLayoutNames.end());
    const auto set_layout = [&inputs, layout_names](const std::string& name) {
        inputs.layout = static_cast<media::StereoLayout>(std::ranges::find(layout_names, name) - layout_names.begin());
    };
    command
        .add_option_function<std::string>(
            "--layout", set_layout,
            "The layout of --stereo: [half-]side-by-side or [half-]over-under; by default detected")
        ->type_name("LAYOUT")
        ->check(CLI::IsMember(layout_names))
        ->needs(stereo);
    command
        .add_flag("--rectified", job.stereo.rectified, "Skip rectification: the rows of both views already correspond")
        ->excludes(colour);
    command.add_flag("--keep-eyes{false}", job.stereo.detect_swapped_eyes, "Never swap the left and right views")
        ->excludes(colour);
    command.add_flag("--both-views", job.stereo.both_views, "Also solve the right view, for stereo output")
        ->excludes(colour);
}

/// Adds the options that select the layers' frames and masks.
void add_shape_layer_options(CLI::App& command, shapetime::ShapeJob& job) {
    auto* frames =
        command
            .add_option_function<std::string>(
                "--frames", [&job](const std::string& text) { job.frame_indices = parse_frame_indices(text); },
                "The frames that become layers, such as 3,9,40, or the inclusive range A:B")
            ->type_name("LIST");
    command
        .add_option("--poses", job.pose_count,
                    std::format("Select up to this many distinct poses; {} by default if there are over {} frames",
                                job.analysis.default_pose_count, job.analysis.max_short_sequence_length))
        ->type_name("COUNT")
        ->check(CLI::Range(1, settings::kMaxShapeLayerCount))
        ->excludes(frames);
    auto* mask =
        command.add_option("--mask", job.mask_paths, "Images that are white on the subject: one, or one per layer")
            ->type_name("IMAGES");
    command
        .add_flag("--no-mask", job.disable_masking, "Apply the paper's rule to every pixel, including the background")
        ->excludes(mask);
}

}  // namespace

void add_shape_command(CLI::App& app) {
    const auto job = std::make_shared<jobs::AnalysisJob>();
    auto& shape_job = job->kind.emplace<shapetime::ShapeJob>();
    CLI::App* command = app.add_subcommand(std::string(jobs::kShapeCommandName),
                                           "Compose a shape-time photograph from stereo or depth footage");
    add_shape_input_options(*command, shape_job, job->inputs);
    command->add_option("-o,--output", job->output_path, "The scene to write")->type_name("SCENE");
    add_shape_layer_options(*command, shape_job);
    add_max_size_option(*command, shape_job.max_size_px);
    add_force_option(*command, job->force);
    command->footer(R"(Examples:
  chronolume shape --left left/ --right right/ -o dance.lume
  chronolume shape --stereo clip.mp4 --poses 5 -o dance.lume)");
    command->callback([job, &inputs = shape_job.inputs] {
        if (!job->inputs.empty()) {
            // An unrecognised capture can only be packed stereo. If it is not, reading it reports that.
            inputs =
                media::detect_stereo_inputs(job->inputs.front()).value_or(media::StereoInputs{.stereo = job->inputs});
        }
        if (inputs.left.empty() && inputs.stereo.empty() && inputs.colour.empty())
            throw CLI::ValidationError("specify --left with --right, or --stereo, or --color with --depth");
        if (job->output_path.empty() && job->inputs.empty()) throw CLI::RequiredError("--output");
        run_analysis_command(*job);
    });
}

}  // namespace lume::cli
