#pragma once

#include <string>
#include <variant>

#include "engine/settings/setting.h"
#include "viewer/show/osc/osc_packet.h"
#include "viewer/show/show_controller.h"

namespace lume::show {

/// The argument 0 at a trigger address. A button sends 1 on press and 0 on release, and only the press acts.
struct ButtonReleaseCommand {};
/// /cue/next and /cue/previous
struct StepCueCommand {
    int direction = 1;
};
/// /cue/go
struct GoToCueCommand {
    int cue_index = 0;
};
/// /reset
struct ResetCueCommand {};
/// /blackout
struct BlackoutCommand {
    bool is_enabled = false;
};
/// /hold
struct OriginalViewCommand {
    bool is_enabled = false;
};
/// /play
struct PlayCommand {
    bool is_enabled = false;
};
/// /look
struct LookCommand {
    std::string look_name;
};
/// A setting's key with slashes for dots, such as /sun/gain.
struct SettingCommand {
    const settings::Setting* setting = nullptr;
    settings::SettingValue value;
};

/// Everything that OSC can request. No command takes a file path.
using OscCommand = std::variant<ButtonReleaseCommand, StepCueCommand, GoToCueCommand, ResetCueCommand, BlackoutCommand,
                                OriginalViewCommand, PlayCommand, LookCommand, SettingCommand>;

/// Throws on an unknown address or an invalid argument. `cue_count` bounds the argument of /cue/go.
[[nodiscard]] OscCommand parse_osc_command(const OscMessage& message, int cue_count);

/// Executes `command`, which counts as an interaction. Throws if it needs an active cue and there is none, or if the
/// scene does not support its value.
void execute_osc_command(const OscCommand& command, ShowController& controller);

}  // namespace lume::show
