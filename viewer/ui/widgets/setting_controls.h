#pragma once

#include "viewer/project/document.h"
#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {

/// The settings that a control edits, and the scene that they apply to.
struct SettingsTarget {
    settings::Settings& settings;
    const scene::Scene& scene;
    const project::SceneInfo& scene_info;
};

[[nodiscard]] inline SettingsTarget make_settings_target(project::Document& document) {
    return {document.get_settings(), document.get_scene(), document.get_scene_info()};
}

/// Returns the tooltip of `setting`: its help text and its key.
[[nodiscard]] std::string format_setting_tooltip(const settings::Setting& setting);
/// Draws the label and control of `setting`. A right click restores its default.
void draw_setting_control(const settings::Setting& setting, const SettingsTarget& target);
/// Draws the heading of `group` and the controls of its applicable settings, or nothing if there are none.
void draw_setting_group(settings::SettingGroup group, const SettingsTarget& target);

}  // namespace lume::ui
