#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cmath>
#include <memory>
#include <print>
#include <string>

#include "viewer/cli/option_values.h"
#include "viewer/cli/render_state_options.h"
#include "viewer/jobs/frame_timing.h"
#include "viewer/ui/viewer.h"

namespace lume::cli {
namespace {

struct BenchArguments {
    std::string input_path;
    std::string size_text = "1280x720";
    bool use_window = false;
    RenderStateOptions render_state;
};

void run_bench_command(const BenchArguments& arguments) {
    const Size size = parse_size(arguments.size_text);
    const Stopwatch load_stopwatch;
    const project::LoadedProject loaded = arguments.render_state.open_project(arguments.input_path);
    const jobs::FrameTimes times =
        (arguments.use_window ? ui::measure_window_frame_times : jobs::measure_offscreen_frame_times)(loaded, size,
                                                                                                      load_stopwatch);
    const auto round_ms = [](double ms) { return std::round(ms * 100) / 100; };
    const nlohmann::ordered_json report{{"device", times.device_name},
                                        {"first_frame_ms", round_ms(times.first_frame_ms)},
                                        {"play_ms", round_ms(times.playback_ms)},
                                        {"seek_ms", round_ms(times.seek_ms)},
                                        {"p99_ms", round_ms(times.p99_ms)}};
    std::println("{}", report.dump(2));
}

}  // namespace

void add_bench_command(CLI::App& app) {
    const auto arguments = std::make_shared<BenchArguments>();
    CLI::App* command = app.add_subcommand("bench", "Measure load, playback and seek times, and print them as JSON");
    command->add_option("input", arguments->input_path, "A .lume scene or a .json project")->required();
    command->add_option("--size", arguments->size_text, "The output size in pixels")
        ->type_name("WxH")
        ->capture_default_str();
    command->add_flag("--window", arguments->use_window,
                      "Present the frames in a window, and include that in the times");
    arguments->render_state.add_to_command(*command);
    command->callback([arguments] { run_bench_command(*arguments); });
}

}  // namespace lume::cli
