#include <gmock/gmock.h>

#include <format>
#include <optional>
#include <set>
#include <utility>

#include "engine/core/files.h"
#include "engine/settings/setting.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

std::string format_manual_tables() {
    std::string text;
    std::optional<settings::SettingGroup> group;
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        // Every layer has the same settings, so those of layer 0 are listed as layer.N.
        std::string key = setting.key;
        if (setting.layer_index.value_or(0) > 0) continue;
        if (setting.layer_index) key.replace(6, 1, "N");
        if (setting.group != std::exchange(group, setting.group)) {
            text += std::format("\n## {}\n\n| Key | Values | Default | In looks | Meaning |\n|---|---|---|---|---|\n",
                                settings::get_group_heading(setting.group));
        }
        text += std::format("| `{}` | {} | `{}` | {} | {}: {} |\n", key, settings::format_allowed_values(setting),
                            settings::format_setting(setting, setting.get_value({})),
                            setting.scope == settings::SettingScope::kLook ? "yes" : "no", setting.label, setting.help);
    }
    return text;
}

TEST(SettingsRegistry, MatchesTheManual) {
    const std::filesystem::path page_path = LUME_SOURCE_DIR "/docs/settings.md";
    const std::string text = read_text(page_path);
    const std::string expected = text.substr(0, text.find("\n## ")) + format_manual_tables();
    if (std::getenv("LUME_UPDATE_DOCS") != nullptr) write_file(page_path, expected);
    EXPECT_EQ(read_text(page_path), expected) << "run this test with LUME_UPDATE_DOCS=1 to regenerate the page";
}

TEST(SettingsRegistry, KeysAreUniqueAndDefaultsAreAllowed) {
    std::set<std::string> keys;
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        EXPECT_TRUE(keys.insert(setting.key).second) << setting.key;
        settings::Settings settings;
        const std::string default_text = settings::format_setting(setting, setting.get_value({}));
        settings::assign_setting(settings, setting.key + "=" + default_text);
        EXPECT_EQ(settings::format_setting(setting, setting.get_value(settings)), default_text) << setting.key;
    }
}

TEST(SettingsRegistry, RejectsInvalidAssignments) {
    for (const char* assignment : {"sun.gain", "sun.gain=", "sun.gain=nan", "sun.gain=1,5", "sun.gain=-1",
                                   "sun.free=0.5", "sun.tint=#12", "slice.steps=2.5", "=1"}) {
        settings::Settings settings;
        EXPECT_NE(get_error_message([&] { settings::assign_setting(settings, assignment); }), "") << assignment;
    }
}

}  // namespace
}  // namespace lume::test
