#include "viewer/ui/widgets/setting_controls.h"

#include <algorithm>
#include <cctype>
#include <format>
#include <optional>
#include <utility>

namespace lume::ui {
namespace {

std::string get_choice_label(const settings::Setting& setting, int index) {
    if (!setting.choice_labels.empty()) return std::string(setting.choice_labels[index]);
    std::string label(setting.choices[index]);
    label[0] = static_cast<char>(std::toupper(label[0]));
    return label;
}

bool is_choice_supported(const settings::Setting& setting, int index, const project::SceneInfo& scene_info) {
    return !setting.is_stored_in(&settings::ViewSettings::layer) ||
           std::ranges::contains(scene_info.view_layers, static_cast<settings::ViewLayer>(index));
}

bool draw_choice_control(const settings::Setting& setting, const project::SceneInfo& scene_info, int& index) {
    const int previous_index = index;
    if (!ImGui::BeginCombo("##value", get_choice_label(setting, index).c_str(), ImGuiComboFlags_HeightLarge))
        return false;
    for (int i = 0; i < std::ssize(setting.choices); ++i) {
        if (!is_choice_supported(setting, i, scene_info)) continue;
        if (ImGui::Selectable(get_choice_label(setting, i).c_str(), i == previous_index)) index = i;
    }
    ImGui::EndCombo();
    return index != previous_index;
}

bool draw_number_control(const settings::Setting& setting, const SettingsTarget& target, double& number) {
    settings::ValueRange range = setting.range;
    // ImGui rounds the value to the precision of `format`, so a wide range moves in integer steps.
    const bool has_integer_steps = setting.type == settings::SettingType::kInteger ||
                                   (range.is_logarithmic() ? range.max > 40 : range.max - range.min > 20);
    std::string format = (has_integer_steps ? "%.0f" : "%.2f") + std::string(setting.unit);
    if (setting.type == settings::SettingType::kFrame) {
        range = {0, target.scene_info.get_last_frame()};
        format = project::format_time_label(target.scene, number);
    }
    return draw_slider("##value", number, range, setting.get_number({}), format.c_str());
}

/// Draws the control for the type of `setting`. Returns the new value if the user changed it.
std::optional<settings::SettingValue> draw_value_control(const settings::Setting& setting,
                                                         const SettingsTarget& target) {
    if (setting.type == settings::SettingType::kColour) {
        auto colour = std::get<glm::vec3>(setting.get_value(target.settings));
        if (draw_colour_button("##value", colour)) return colour;
        return std::nullopt;
    }
    double number = setting.get_number(target.settings);
    if (setting.type == settings::SettingType::kToggle) {
        if (bool is_checked = number != 0; ImGui::Checkbox("##value", &is_checked)) return is_checked ? 1.0 : 0.0;
    } else if (setting.type == settings::SettingType::kChoice) {
        if (auto index = static_cast<int>(number); draw_choice_control(setting, target.scene_info, index))
            return static_cast<double>(index);
    } else if (draw_number_control(setting, target, number)) {
        return number;
    }
    return std::nullopt;
}

}  // namespace

std::string format_setting_tooltip(const settings::Setting& setting) {
    return std::format("{}\n\n{}; a right click resets it.", setting.help, setting.key);
}

void draw_setting_control(const settings::Setting& setting, const SettingsTarget& target) {
    ImGui::PushID(setting.key.c_str());
    draw_row_label(setting.label, format_setting_tooltip(setting));
    if (const auto value = draw_value_control(setting, target)) setting.set_value(target.settings, *value);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) setting.set_value(target.settings, setting.get_value({}));
    ImGui::PopID();
}

void draw_setting_group(settings::SettingGroup group, const SettingsTarget& target) {
    bool has_heading = false;
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        if (setting.group != group || !target.scene_info.supports_setting(setting)) continue;
        if (setting.is_applicable && !setting.is_applicable(target.settings)) continue;
        if (!std::exchange(has_heading, true)) draw_heading(settings::get_group_heading(group));
        draw_setting_control(setting, target);
    }
}

}  // namespace lume::ui
