#include "viewer/project/serialization/settings_json.h"

#include <string>
#include <string_view>
#include <vector>

namespace lume::project {

Json encode_setting_value(const settings::Setting& setting, const settings::SettingValue& value) {
    using enum settings::SettingType;
    if (setting.type == kToggle) return std::get<double>(value) != 0;
    const std::string text = settings::format_setting(setting, value);
    return setting.type == kChoice || setting.type == kColour ? Json(text) : Json::parse(text);
}

Json encode_settings(const settings::Settings& settings) {
    Json json = Json::object();
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        const settings::SettingValue value = setting.get_value(settings);
        if (value != setting.get_value({})) json[setting.key] = encode_setting_value(setting, value);
    }
    return json;
}

settings::Settings decode_settings(const JsonCursor& cursor, settings::Settings defaults) {
    std::vector<std::string_view> allowed_keys;
    for (const settings::Setting& setting : settings::get_settings_registry()) allowed_keys.emplace_back(setting.key);
    cursor.validate_keys(allowed_keys);
    for (const std::string& key : cursor.get_keys()) {
        const settings::Setting& setting = settings::find_setting(key);
        setting.set_value(defaults, cursor[key].to_setting_value(setting));
    }
    return defaults;
}

}  // namespace lume::project
