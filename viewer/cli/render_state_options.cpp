#include "viewer/cli/render_state_options.h"

#include <CLI/CLI.hpp>
#include <print>

#include "engine/settings/setting.h"
#include "viewer/cli/console.h"
#include "viewer/project/user_data/looks.h"

namespace lume::cli {

void RenderStateOptions::add_to_command(CLI::App& command) {
    command.add_option("--look", look_name, "Start from a look; see \"chronolume list looks\"")->type_name("NAME");
    command
        .add_option("--set", setting_assignments, "Override a setting; repeatable; see \"chronolume list settings\"")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
}

std::vector<std::string> RenderStateOptions::get_assignments() const {
    std::vector<std::string> assignments;
    if (!look_name.empty()) {
        const settings::Settings look_settings = project::find_look(look_name).settings;
        for (const settings::Setting& setting : settings::get_settings_registry()) {
            if (setting.scope != settings::SettingScope::kLook) continue;
            assignments.push_back(setting.key + "=" +
                                  settings::format_setting(setting, setting.get_value(look_settings)));
        }
    }
    assignments.append_range(setting_assignments);
    return assignments;
}

project::LoadedProject RenderStateOptions::open_project(const std::filesystem::path& file) const {
    project::LoadedProject loaded = project::load_project(file);
    for (const std::string& warning : loaded.warnings) std::println(stderr, "{}", escape_control_characters(warning));
    project::apply_setting_assignments(get_assignments(), *loaded.scene, loaded.project.render_state.settings);
    return loaded;
}

}  // namespace lume::cli
