#include "viewer/show/osc/osc_command.h"

#include <algorithm>

#include "engine/core/error.h"
#include "viewer/project/user_data/looks.h"

namespace lume::show {
namespace {

struct OscCommandExecutor {
    ShowController& controller;

    [[nodiscard]] ActiveCue& require_active_cue() const {
        if (!controller.active_cue) throw Error("no cue is active yet");
        return *controller.active_cue;
    }

    void operator()(ButtonReleaseCommand /*command*/) const {}
    void operator()(StepCueCommand command) const { controller.step_cue(command.direction); }
    void operator()(GoToCueCommand command) const { controller.go_to_cue(command.cue_index); }
    void operator()(ResetCueCommand /*command*/) const { controller.reset_cue(); }
    void operator()(BlackoutCommand command) const { controller.set_blackout(command.is_enabled); }
    void operator()(OriginalViewCommand command) const { controller.set_original_view(command.is_enabled); }
    void operator()(PlayCommand command) const { require_active_cue().is_playing = command.is_enabled; }

    void operator()(const LookCommand& command) const {
        settings::Settings& settings = require_active_cue().session.get_settings();
        settings::copy_settings(project::find_look(command.look_name).settings, settings::SettingScope::kLook,
                                settings);
        controller.start_crossfade();
    }

    void operator()(const SettingCommand& command) const {
        project::PlaybackSession& session = require_active_cue().session;
        settings::Settings new_settings = session.get_settings();
        command.setting->set_value(new_settings, command.value);
        project::validate_settings(new_settings, session.get_settings(), session.get_scene_info());
        session.get_settings() = new_settings;
    }
};

}  // namespace

OscCommand parse_osc_command(const OscMessage& message, int cue_count) {
    const std::string& address = message.address;
    const std::string argument = message.argument.value_or("1");
    const bool is_enabled = argument != "0";
    const auto make_trigger = [&](const OscCommand& command) -> OscCommand {
        return is_enabled ? command : ButtonReleaseCommand{};
    };
    if (address == "/cue/next") return make_trigger(StepCueCommand{1});
    if (address == "/cue/previous") return make_trigger(StepCueCommand{-1});
    if (address == "/reset") return make_trigger(ResetCueCommand{});
    if (address == "/blackout") return BlackoutCommand{is_enabled};
    if (address == "/hold") return OriginalViewCommand{is_enabled};
    if (address == "/play") return PlayCommand{is_enabled};
    if (address == "/look") return LookCommand{argument};
    if (address == "/cue/go") {
        const settings::Setting cue_number{
            .key = address, .type = settings::SettingType::kInteger, .range = {1, static_cast<double>(cue_count)}};
        return GoToCueCommand{static_cast<int>(std::get<double>(settings::parse_setting(cue_number, argument))) - 1};
    }
    std::string setting_key = address.substr(1);
    std::ranges::replace(setting_key, '/', '.');
    const settings::Setting& setting = settings::find_setting(setting_key);
    return SettingCommand{&setting, settings::parse_setting(setting, message.argument.value_or(""))};
}

void execute_osc_command(const OscCommand& command, ShowController& controller) {
    std::visit(OscCommandExecutor{controller}, command);
    controller.record_interaction();
}

}  // namespace lume::show
