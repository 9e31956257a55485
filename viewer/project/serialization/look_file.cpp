#include "viewer/project/serialization/look_file.h"

#include "engine/core/files.h"
#include "viewer/project/serialization/settings_json.h"

namespace lume::project {

Look parse_look(std::string_view text, const std::filesystem::path& path) {
    return run_with_file_context(path, [&] {
        const Json json = parse_json(text);
        const JsonCursor root(json);
        root.validate_keys({"name", "settings"});
        return Look{root["name"].get_string(), decode_settings(root["settings"])};
    });
}

void write_look(const Look& look, const std::filesystem::path& path) {
    settings::Settings look_settings;
    settings::copy_settings(look.settings, settings::SettingScope::kLook, look_settings);
    const Json json{{"name", look.name}, {"settings", encode_settings(look_settings)}};
    write_file(path, run_with_file_context(path, [&] { return json.dump(2) + "\n"; }));
}

}  // namespace lume::project
