#include "viewer/show/show_check.h"

#include <CLI/CLI.hpp>

#include <print>

#include "engine/core/error.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"

namespace lume::cli {

void add_check_command(CLI::App& app) {
    const auto input_paths = std::make_shared<std::vector<std::filesystem::path>>();
    CLI::App* command = app.add_subcommand("check", "Load and render every cue of a show; needs no display");
    command->add_option("input", *input_paths, "A show file, or scenes and projects")->required();
    command->callback([input_paths] {
        const int error_count = show::check_show(show::read_show(*input_paths), [](std::string_view line) {
            std::println("{}", escape_control_characters(line));
        });
        if (error_count > 0) throw Error("the show is not ready; errors: {}", error_count);
    });
}

}  // namespace lume::cli
