#include "engine/settings/setting.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/common.hpp>
#include <optional>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace lume::settings {
namespace {

std::string_view trim_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Returns nullopt unless `text`, which must be trimmed and in lower case, is an allowed value of `setting`.
std::optional<SettingValue> try_parse_value(const Setting& setting, std::string_view text) {
    if (setting.type == SettingType::kColour) {
        if (text.size() != 7 || text[0] != '#') return std::nullopt;
        const auto rgb = try_parse_number<unsigned>(text.substr(1), 16);
        if (!rgb) return std::nullopt;
        return glm::vec3(*rgb >> 16U, *rgb >> 8U & 255U, *rgb & 255U) / 255.0F;
    }
    if (setting.type == SettingType::kChoice) {
        const auto match = std::ranges::find(setting.choices, text);
        if (match == setting.choices.end()) return std::nullopt;
        return static_cast<double>(match - setting.choices.begin());
    }
    if (setting.type == SettingType::kToggle) {
        if (text == "true" || text == "on") return 1.0;
        if (text == "false" || text == "off") return 0.0;
    }
    const auto number = try_parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
    if (!number || !(*number >= setting.range.min && *number <= setting.range.max)) return std::nullopt;
    const bool must_be_integer = setting.type == SettingType::kInteger || setting.type == SettingType::kToggle;
    if (must_be_integer && *number != std::round(*number)) return std::nullopt;
    return *number;
}

}  // namespace

const Setting& get_depth_offset_setting(int layer_index) {
    for (const Setting& setting : get_settings_registry()) {
        if (setting.layer_index == layer_index && setting.type == SettingType::kNumber) return setting;
    }
    throw Error("layer_index {} is outside the range 0 to {}", layer_index, kMaxShapeLayerCount - 1);
}

const Setting& find_setting(std::string_view key) {
    std::vector<std::string_view> keys;
    for (const Setting& setting : get_settings_registry()) {
        if (setting.key == key) return setting;
        keys.emplace_back(setting.key);
    }
    throw Error("there is no setting \"{}\"; did you mean \"{}\"?", key, find_closest_match(key, keys));
}

SettingValue parse_setting(const Setting& setting, std::string_view text) {
    if (const auto value = try_parse_value(setting, to_lower_case(trim_spaces(text)))) return *value;
    throw Error("{} cannot be \"{}\"; it takes {}", setting.key, text, format_allowed_values(setting));
}

std::string format_setting(const Setting& setting, const SettingValue& value) {
    if (const auto* colour = std::get_if<glm::vec3>(&value)) {
        const glm::ivec3 rgb = glm::round(*colour * 255.0F);
        return std::format("#{:02x}{:02x}{:02x}", rgb.r, rgb.g, rgb.b);
    }
    const double number = std::get<double>(value);
    if (setting.type == SettingType::kChoice) return std::string(setting.choices[static_cast<std::size_t>(number)]);
    return setting.type == SettingType::kFrame ? std::format("{}", number)
                                               : std::format("{}", static_cast<float>(number));
}

std::string format_allowed_values(const Setting& setting) {
    switch (setting.type) {
        case SettingType::kToggle:
            return "0 or 1";
        case SettingType::kChoice:
            return join_text(setting.choices, ", ");
        case SettingType::kColour:
            return "a colour as #rrggbb";
        case SettingType::kFrame:
            return "a frame from 0";
        case SettingType::kInteger:
            return std::format("a whole number from {} to {}", setting.range.min, setting.range.max);
        default:
            return std::format("{} to {}{}", setting.range.min, setting.range.max, setting.unit);
    }
}

void assign_setting(Settings& settings, std::string_view assignment) {
    const std::size_t separator_index = assignment.find('=');
    if (separator_index == std::string_view::npos) throw Error("\"{}\" has no value; write KEY=VALUE", assignment);
    const Setting& setting = find_setting(trim_spaces(assignment.substr(0, separator_index)));
    setting.set_value(settings, parse_setting(setting, assignment.substr(separator_index + 1)));
}

void copy_settings(const Settings& source, SettingScope scope, Settings& target) {
    for (const Setting& setting : get_settings_registry()) {
        if (setting.scope == scope) setting.set_value(target, setting.get_value(source));
    }
}

}  // namespace lume::settings
