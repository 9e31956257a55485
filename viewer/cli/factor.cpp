#include <CLI/CLI.hpp>

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "engine/core/error.h"
#include "engine/media/stereo/input_detection.h"
#include "viewer/cli/analysis_command.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/force_option.h"
#include "viewer/cli/option_values.h"

namespace lume::cli {
namespace {

/// Packed stereo images from a fixed camera are a valid time-lapse, but the directories of two cameras are not.
void reject_multi_camera_input(const std::filesystem::path& input) {
    if (const auto capture = media::detect_stereo_inputs(input); capture && capture->stereo.empty()) {
        throw Error("{}: contains stereo or depth footage; use \"chronolume shape\", or name one camera's directory",
                    input.string());
    }
}

void add_site_options(CLI::App& command, timelapse::CaptureSite& site) {
    using Degrees = std::pair<double, double>;
    command
        .add_option_function<Degrees>(
            "--location", [&site](const Degrees& degrees) { site.location = {degrees.first, degrees.second}; },
            "The camera's position in degrees north and east; overrides GPS tags")
        ->type_name("LAT,LON")
        ->delimiter(',')
        ->check(CLI::Validator(make_range_validator(-90, 90), "").application_index(0))
        ->check(CLI::Validator(make_range_validator(-180, 180), "").application_index(1));
    command
        .add_option_function<std::string>(
            "--timezone",
            [&site](const std::string& text) {
                try {
                    timelapse::parse_time_zone(text, site);
                } catch (const Error& error) {
                    throw CLI::ValidationError("--timezone", error.what());
                }
            },
            "The zone of the camera's clock, such as Europe/Rome, or its hours ahead of UTC, such as -5 or 5.5")
        ->type_name("ZONE");
}

void add_shadows_option(CLI::App& command, timelapse::ShadowEstimator& estimator) {
    const std::map<std::string, timelapse::ShadowEstimator> estimators{{"model", timelapse::ShadowEstimator::kModel},
                                                                       {"paper", timelapse::ShadowEstimator::kPaper}};
    command
        .add_option_function<std::string>(
            "--shadows", [&estimator, estimators](const std::string& name) { estimator = estimators.at(name); },
            "The shadow estimator: model, or paper for the published threshold")
        ->type_name("METHOD")
        ->check(CLI::IsMember(estimators))
        ->default_str("model");
}

}  // namespace

void add_factor_command(CLI::App& app) {
    const auto job = std::make_shared<jobs::AnalysisJob>();
    auto& timelapse_job = job->kind.emplace<jobs::TimelapseJob>();
    CLI::App* command = app.add_subcommand(std::string(jobs::kTimelapseCommandName),
                                           "Factor a time-lapse into skylight, sunlight and shadows");
    command->add_option("input", job->inputs, "A directory of images, image files, or a video")->required();
    command
        ->add_option("-o,--output", job->output_path,
                     "The scene to write; by default the input's name with .lume, in the working directory")
        ->type_name("SCENE");
    command
        ->add_option("--sky-mask", timelapse_job.sky_mask_path,
                     "An image that is white on the sky; by default the sky is detected")
        ->type_name("IMAGE");
    add_max_size_option(*command, timelapse_job.footage.max_size);
    command->add_option("--report", job->report_path, "Also write an HTML report of the layers and the fit error")
        ->type_name("FILE");
    command->add_flag("--detail", timelapse_job.factor.stores_residuals,
                      "Also store each frame's residual, such as people and cars, for detail.amount");
    add_site_options(*command, timelapse_job.factor.site);
    add_shadows_option(*command, timelapse_job.factor.shadow_estimator);
    add_force_option(*command, job->force);
    command->footer(R"(Example:
  chronolume factor photos/ -o day.lume --report day.html)");
    command->callback([job] {
        reject_multi_camera_input(job->inputs.front());
        run_analysis_command(*job);
    });
}

}  // namespace lume::cli
