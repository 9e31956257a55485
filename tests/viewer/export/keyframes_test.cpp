#include "engine/settings/keyframes.h"

#include <gmock/gmock.h>

#include <array>

#include "tests/fixtures/test_gpu.h"

namespace lume::test {
namespace {

using testing::ElementsAre;

settings::Settings evaluate_keyframes(const settings::Keyframes& keyframes, double seconds) {
    settings::Settings settings;
    keyframes.apply_tracks(seconds, settings);
    return settings;
}

TEST(Keyframes, EachEasingFollowsItsCurveAndIsConstantOutsideItsKeys) {
    const std::array expected_gains_at_quarter{0.15625F, 0.25F, 0.0625F, 0.4375F, 0.0F};
    for (std::size_t i = 0; i < expected_gains_at_quarter.size(); ++i) {
        const settings::Keyframes keyframes{{{"sun.gain", {{1, {0.0, static_cast<settings::Easing>(i)}}, {5, {1.0}}}}}};
        EXPECT_EQ(evaluate_keyframes(keyframes, 0).timelapse.sun_gain, 0);
        EXPECT_FLOAT_EQ(evaluate_keyframes(keyframes, 2).timelapse.sun_gain, expected_gains_at_quarter[i]);
        EXPECT_EQ(evaluate_keyframes(keyframes, 9).timelapse.sun_gain, 1);
    }
}

TEST(Keyframes, ChoicesSwitchAtTheirKeyAndZoomInterpolatesGeometrically) {
    settings::Keyframes keyframes;
    keyframes.record_keys(2, {}, parse_test_settings("view.zoom=4 view.fit=cover sun.tint=#000000"));
    EXPECT_FLOAT_EQ(evaluate_keyframes(keyframes, 1).view.zoom, 2);
    EXPECT_FLOAT_EQ(evaluate_keyframes(keyframes, 1).timelapse.sun_tint.g, 0.5F);
    EXPECT_EQ(evaluate_keyframes(keyframes, 1.99).view.fit, settings::FitMode::kContain);
    EXPECT_EQ(evaluate_keyframes(keyframes, 2).view.fit, settings::FitMode::kCover);
}

TEST(Keyframes, AddingATrackPreservesTheEarlierAnimation) {
    settings::Keyframes keyframes;
    const settings::Settings noon = parse_test_settings("time.frame=12");
    keyframes.record_keys(2, {}, noon);
    keyframes.record_keys(4, noon, parse_test_settings("time.frame=20 sun.gain=3"));
    EXPECT_EQ(evaluate_keyframes(keyframes, 2), noon);
    EXPECT_FALSE(keyframes.move_keys(4, 2));
    EXPECT_TRUE(keyframes.move_keys(4, 3));
    EXPECT_EQ(evaluate_keyframes(keyframes, 3).timelapse.sun_gain, 3);
    keyframes.remove_keys(2);
    EXPECT_THAT(keyframes.get_key_times(), ElementsAre(0, 3));
}

}  // namespace
}  // namespace lume::test
