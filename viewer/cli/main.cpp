#include <hwy/targets.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <format>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "engine/core/text.h"
#include "engine/math/statistics.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"
#include "viewer/ui/viewer.h"

namespace lume::cli {
namespace {

constexpr int kUsageExitStatus = 2;

constexpr const char* kHelpFooter =
    R"(With no command, the viewer opens the given files or footage, or shows its welcome screen.

Examples:
  chronolume demo
  chronolume factor photos/ -o day.lume
  chronolume view day.lume
  chronolume render day.lume -o golden-hour.mp4 --look "Golden hour"

"chronolume COMMAND --help" describes a command.)";

/// Omits CLI11's notation for value ranges and option dependencies from the help. Usage errors still state them.
class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() {
        column_width(26);
        label("SUBCOMMAND", "COMMAND");
        label("Positionals", "Arguments");
    }

    [[nodiscard]] std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
        const std::string name = Formatter::make_option_name(option, is_positional);
        return name.substr(0, name.find('{'));
    }

    [[nodiscard]] std::string make_option_opts(const CLI::Option* option) const override {
        if (option->get_positional() || option->get_items_expected_max() == 0) return "";
        const std::string type = option->get_type_name();
        return " " + type.substr(0, type.find(':'));
    }

    [[nodiscard]] std::string make_option_desc(const CLI::Option* option) const override {
        const std::string default_text = option->get_default_str();
        const bool has_default = option->get_items_expected_max() > 0 && !default_text.empty();
        return option->get_description() + (has_default ? std::format("; {} by default", default_text) : "");
    }
};

std::string format_version() {
    return std::format("chronolume {} ({})", LUME_VERSION,
                       hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
}

std::string format_usage_error(const CLI::App* app, const CLI::Error& error) {
    const auto subcommands = app->get_subcommands();
    const std::string name = subcommands.empty() ? "chronolume" : "chronolume " + subcommands[0]->get_name();
    return std::format("{0}: {1}; see \"{0} --help\"\n", name, escape_control_characters(error.what()));
}

/// Opens the viewer on the positional arguments, as a desktop launcher does. Load errors are shown in the window, since
/// there may be no terminal.
void run_default_command(const CLI::App& app) {
    const std::vector<std::string> arguments = app.remaining();
    if (!arguments.empty() && !std::filesystem::exists(arguments[0])) {
        const auto command_names = math::transform_to_vector(
            app.get_subcommands({}), [](const CLI::App* command) { return std::string_view(command->get_name()); });
        const std::string_view closest_name = find_closest_match(arguments[0], command_names);
        const bool is_typo =
            !arguments[0].empty() && arguments[0][0] == closest_name[0] && arguments[0].find('.') == std::string::npos;
        throw CLI::ValidationError(std::format("there is no command or file \"{}\"{}", arguments[0],
                                               is_typo ? std::format(" (did you mean {}?)", closest_name) : ""));
    }
    if (arguments.empty() && !ui::has_display())
        throw CLI::ValidationError("there is no display for the window, so name a command");
    ui::run_viewer({.dropped_paths = {arguments.begin(), arguments.end()}});
}

int run_command_line(int argc, char** argv) {
    CLI::App app("Relight time-lapse footage and compose shape-time photographs.", "chronolume");
    app.formatter(std::make_shared<HelpFormatter>());
    app.failure_message(format_usage_error);
    app.set_help_flag("-h,--help", "Show this help");
    app.set_version_flag("--version", format_version, "Show the version and the SIMD instruction set in use");
    app.require_subcommand(0, 1);
    app.group("Commands");
    for (const auto add_command :
         {add_demo_command, add_factor_command, add_shape_command, add_view_command, add_render_command,
          add_list_command, add_info_command, add_export_command, add_check_command, add_bench_command})
        add_command(app);
    // Set after the subcommands are added, which would otherwise inherit them.
    app.footer(kHelpFooter);
    app.prefix_command();
    app.parse_complete_callback([&app] {
        for (const std::string& argument : app.remaining()) {
            if (argument.starts_with('-'))
                throw CLI::ValidationError(argument + " needs a command before it, such as view");
        }
    });
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) run_default_command(app);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : kUsageExitStatus;
    }
    return 0;
}

}  // namespace
}  // namespace lume::cli

// NOLINTNEXTLINE(bugprone-exception-escape): the format strings that the handlers use are checked at compile time.
int main(int argc, char** argv) {
    try {
        return lume::cli::run_command_line(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("chronolume: out of memory; try a smaller --max-size or --size\n", stderr);
    } catch (const std::exception& error) {
        // Not std::println, which throws if standard error cannot be written.
        std::fprintf(stderr, "chronolume: %s\n", lume::cli::escape_control_characters(error.what()).c_str());
    }
    return 1;
}
