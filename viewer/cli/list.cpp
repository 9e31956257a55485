#include <CLI/CLI.hpp>

#include <map>
#include <print>
#include <string>
#include <vector>

#include "engine/settings/setting.h"
#include "viewer/cli/commands.h"
#include "viewer/cli/console.h"
#include "viewer/project/user_data/looks.h"

namespace lume::cli {
namespace {

void print_look_names() {
    std::vector<std::string> load_errors;
    for (const std::vector<project::Look>& looks :
         {project::load_built_in_looks(), project::load_user_looks(load_errors)}) {
        for (const project::Look& look : looks) std::println("{}", escape_control_characters(look.name));
    }
    for (const std::string& message : load_errors) std::println(stderr, "{}", escape_control_characters(message));
}

void print_settings() {
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        // Every layer has the same settings, so only those of layer 0 are listed.
        if (setting.layer_index.value_or(0) > 0) continue;
        std::println("{:<31} {} Values: {}.",
                     setting.key + "=" + settings::format_setting(setting, setting.get_value({})), setting.help,
                     settings::format_allowed_values(setting));
    }
}

}  // namespace

void add_list_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("list", "List the looks for --look, or the settings for --set");
    const std::map<std::string, void (*)()> printers{{"looks", print_look_names}, {"settings", print_settings}};
    const CLI::Option* subject = command->add_option("subject")
                                     ->description("Either looks or settings")
                                     ->required()
                                     ->check(CLI::IsMember(printers));
    command->callback([subject, printers] { printers.at(subject->as<std::string>())(); });
}

}  // namespace lume::cli
