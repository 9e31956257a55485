#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/cli/console.h"
#include "viewer/cli/option_values.h"
#include "viewer/cli/render_state_options.h"
#include "viewer/show/supervisor.h"
#include "viewer/ui/show/show_window.h"
#include "viewer/ui/viewer.h"

namespace lume::cli {
namespace {

struct ViewArguments {
    ui::ViewerOptions viewer;
    std::optional<std::string> size_text;
    RenderStateOptions render_state;
    ui::ShowOptions show;
    bool is_presentation = false;
    std::optional<int> osc_port;
    double hang_timeout_seconds = 20;
};

/// Returns the command-line arguments of this process, without the program name.
std::vector<std::string> read_process_arguments() {
    std::ifstream stream("/proc/self/cmdline");
    std::vector<std::string> arguments;
    for (std::string argument; std::getline(stream, argument, '\0');) arguments.push_back(argument);
    if (arguments.size() < 2) throw Error("cannot read /proc/self/cmdline; --kiosk needs /proc to be mounted");
    return {arguments.begin() + 1, arguments.end()};
}

void start_show(ViewArguments& arguments) {
    const show::LogCallback log = [](std::string_view line) {
        // Unlike std::println, this does not throw if standard error cannot be written.
        std::fputs((escape_control_characters(line) + "\n").c_str(), stderr);
    };
    show::Show show = show::read_show(arguments.viewer.paths);
    // A mistyped path would otherwise give a black screen that grabs the keyboard.
    if (!show.watched_directory &&
        std::ranges::none_of(show.cues, [](const show::Cue& cue) { return exists(cue.path); }))
        throw Error("{}: no such file, so there is nothing to show", show.cues[0].path.string());
    if (arguments.osc_port) show.osc_port = arguments.osc_port;
    // Assigning to scratch settings rejects an invalid key or value before the show starts.
    settings::Settings scratch_settings;
    for (const std::string& assignment : arguments.viewer.assignments) {
        settings::assign_setting(scratch_settings, assignment);
        for (show::Cue& cue : show.cues) cue.assignments.push_back(assignment);
    }
    arguments.show.size = arguments.viewer.size;
    if (arguments.show.is_kiosk && !arguments.show.first_cue_index)
        return show::run_supervisor(read_process_arguments(), arguments.hang_timeout_seconds, log);
    ui::run_show(show, arguments.show, log);
}

/// Footage is passed as dropped paths, so that the window opens first and shows the progress of the analysis.
void start_viewer(ui::ViewerOptions options) {
    if (std::ranges::any_of(options.paths, project::is_footage)) {
        if (!options.assignments.empty() || options.autoplay)
            throw CLI::ValidationError("--look, --set and --play need a scene; create one with factor or shape");
        options.dropped_paths = std::exchange(options.paths, {});
    }
    ui::run_viewer(options);
}

void add_show_options(CLI::App& command, ViewArguments& arguments) {
    auto* kiosk = command.add_flag("--kiosk", arguments.show.is_kiosk,
                                   "Loop the cues unattended; Ctrl+Shift+F10 and then Ctrl+Q quits");
    auto* present = command
                        .add_flag("--present", arguments.is_presentation,
                                  "Step through the cues with Page Up and Page Down; Ctrl+Q quits")
                        ->excludes(kiosk);
    command.add_flag("--console", arguments.show.has_console, "Also open the presenter's controls")->needs(present);
    command.add_option("--display", arguments.show.display_index, "The index of the display for a show, from 0")
        ->type_name("INDEX")
        ->check(CLI::Range(0, 63));
    command.add_option("--osc", arguments.osc_port, "Control a show by OSC on this UDP port")
        ->type_name("PORT")
        ->check(CLI::Range(1, 65535));
    command
        .add_option("--hang-seconds", arguments.hang_timeout_seconds,
                    "Restart a kiosk that renders no frame for this many seconds")
        ->type_name("SECONDS")
        ->check(make_range_validator(1, 3600))
        ->capture_default_str()
        ->needs(kiosk);
    // Hidden: the supervisor passes it to its child process.
    command.add_option("--supervised", arguments.show.first_cue_index)->group("");
}

}  // namespace

void add_view_command(CLI::App& app) {
    const auto arguments = std::make_shared<ViewArguments>();
    CLI::App* command = app.add_subcommand("view", "Open scenes in the viewer, or present or exhibit a show");
    command->add_option("input", arguments->viewer.paths,
                        ".lume scenes, .json projects, footage to analyse, or one .json show");
    command->add_option("--size", arguments->size_text, "The window size in pixels; a show is full-screen by default")
        ->type_name("WxH");
    command->add_flag("--play", arguments->viewer.autoplay, "Start playback");
    add_show_options(*command, *arguments);
    arguments->render_state.add_to_command(*command);
    command->footer(R"(In the viewer, ? lists the keyboard shortcuts.

Examples:
  chronolume view day.lume --look Toon --play
  chronolume view --kiosk day.lume dance.lume)");
    command->callback([arguments] {
        if (arguments->size_text) arguments->viewer.size = parse_size(*arguments->size_text);
        arguments->viewer.assignments = arguments->render_state.get_assignments();
        if (arguments->show.is_kiosk || arguments->is_presentation) return start_show(*arguments);
        if (arguments->osc_port || arguments->show.display_index > 0)
            throw CLI::ValidationError("--osc and --display need --kiosk or --present");
        start_viewer(arguments->viewer);
    });
}

}  // namespace lume::cli
