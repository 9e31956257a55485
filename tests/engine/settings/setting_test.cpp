#include "engine/settings/setting.h"

#include <gmock/gmock.h>

#include <optional>
#include <set>
#include <utility>

#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

TEST(SettingParsing, IgnoresCaseAndSurroundingSpaces) {
    settings::Settings parsed;
    for (const char* assignment : {"shape.order=Back", "sun.gain = 0.5 ", "sun.free=TRUE"})
        settings::assign_setting(parsed, assignment);
    EXPECT_EQ(parsed.shape.order, settings::ShapeOrder::kBack);
    EXPECT_EQ(parsed.timelapse.sun_gain, 0.5F);
    EXPECT_TRUE(parsed.timelapse.sun_free);
    EXPECT_NE(get_error_message([&] { settings::assign_setting(parsed, "sun.gain=1 5"); }), "");
}

TEST(SettingParsing, SuggestsTheClosestKey) {
    EXPECT_THAT(get_error_message([] { return settings::find_setting("style"); }),
                testing::HasSubstr("\"style.name\"?"));
    EXPECT_THAT(get_error_message([] { return settings::find_setting("Sun.Gian"); }),
                testing::HasSubstr("\"sun.gain\"?"));
}

TEST(SettingsRegistry, FindsSettingsByField) {
    EXPECT_EQ(settings::get_setting(&settings::ViewSettings::zoom).key, "view.zoom");
    EXPECT_EQ(settings::get_setting(&settings::ViewSettings::x).key, "view.x");
    EXPECT_EQ(settings::get_setting(&settings::TimeSettings::loop).key, "time.loop");
    EXPECT_EQ(settings::get_depth_offset_setting(3).key, "layer.3.push");
    EXPECT_THAT(get_error_message([] { return settings::get_depth_offset_setting(settings::kMaxShapeLayerCount); }),
                testing::HasSubstr("layer_index 64"));
}

TEST(SettingsRegistry, GroupsAreContiguousAndHaveDistinctHeadings) {
    std::set<std::string_view> headings;
    std::optional<settings::SettingGroup> previous_group;
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        if (std::exchange(previous_group, setting.group) == setting.group) continue;
        EXPECT_TRUE(headings.insert(settings::get_group_heading(setting.group)).second) << setting.key;
    }
    EXPECT_TRUE(headings.contains("Sun position"));
}

}  // namespace
}  // namespace lume::test
