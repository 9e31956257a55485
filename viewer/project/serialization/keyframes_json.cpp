#include "viewer/project/serialization/keyframes_json.h"

#include <utility>

#include "viewer/project/serialization/settings_json.h"

namespace lume::project {

Json encode_keyframes(const settings::Keyframes& keyframes) {
    Json json = Json::object();
    for (const auto& [setting_key, track] : keyframes.tracks) {
        const settings::Setting& setting = settings::find_setting(setting_key);
        for (const auto& [seconds, keyframe] : track) {
            json[setting_key].push_back({{"at", seconds},
                                         {"value", encode_setting_value(setting, keyframe.value)},
                                         {"easing", settings::kEasingNames[std::to_underlying(keyframe.easing)]}});
        }
    }
    return json;
}

settings::Keyframes decode_keyframes(const JsonCursor& cursor) {
    const settings::Setting time_field{.range = {0, settings::kMaxAnimationSeconds}};
    settings::Keyframes keyframes;
    for (const std::string& setting_key : cursor.get_keys()) {
        const settings::Setting& setting = settings::find_setting(setting_key);
        for (const JsonCursor& item : cursor[setting_key].get_items()) {
            item.validate_keys({"at", "value", "easing"});
            settings::Keyframe keyframe{item["value"].to_setting_value(setting)};
            if (const auto easing = item.find_member("easing"))
                keyframe.easing = easing->get_enum<settings::Easing>(settings::kEasingNames);
            const double seconds = std::get<double>(item["at"].to_setting_value(time_field));
            if (!keyframes.tracks[setting_key].emplace(seconds, keyframe).second)
                throw item.make_error("is at the same time as another keyframe; remove one");
        }
    }
    return keyframes;
}

}  // namespace lume::project
