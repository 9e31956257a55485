#include <gtest/gtest.h>

#include "tests/fixtures/card_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/fixtures/viewer_window.h"

namespace lume::test {
namespace {

TEST(ShapeWindow, TogglesOrderByKeyClickAndButtonAndHidesALayer) {
    const ScratchDirectory scratch;
    scene::save_scene(CardSceneBuilder().build(), scratch / "cards.lume");
    ViewerWindow window({scratch / "cards.lume"});
    const glm::ivec2 centre(ViewerWindow::kViewportSize.width / 2, ViewerWindow::kViewportSize.height / 2);
    const auto wait_for_card = [&](int layer_index) {
        return window.wait_for_screen([&](const Image<Rgb8>& screen) {
            return glm::distance(glm::vec3(screen(centre.x, centre.y)),
                                 glm::vec3(CardSceneBuilder::kCardColours[layer_index])) < 4;
        });
    };
    constexpr glm::ivec2 kBackButton(ViewerWindow::kViewportSize.width + 235, 80);
    constexpr glm::ivec2 kLastLayerCheckbox(ViewerWindow::kViewportSize.width + 25, 356);

    ASSERT_TRUE(wait_for_card(1));
    window.press_keys("o");
    ASSERT_TRUE(wait_for_card(2));
    window.click(100, 100);
    ASSERT_TRUE(wait_for_card(1));
    window.click(kBackButton.x, kBackButton.y);
    ASSERT_TRUE(wait_for_card(2));
    window.click(kLastLayerCheckbox.x, kLastLayerCheckbox.y);
    ASSERT_TRUE(wait_for_card(0));
    window.press_keys("ctrl+z");
    ASSERT_TRUE(wait_for_card(2));
    EXPECT_EQ(window.quit().exit_status, 0);
}

}  // namespace
}  // namespace lume::test
