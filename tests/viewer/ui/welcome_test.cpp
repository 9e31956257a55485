#include <gtest/gtest.h>

#include <format>

#include "analysis/synthetic/stereo_coin.h"
#include "engine/media/image/image_io.h"
#include "tests/fixtures/card_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/fixtures/viewer_window.h"

namespace lume::test {
namespace {

/// Starts the program without a subcommand, as a desktop launcher does.
class DesktopLaunch : public testing::Test {
protected:
    void launch_program(const std::vector<std::string>& arguments) {
        enable_vulkan_validation();
        process.emplace(arguments, display.get_shell_prelude());
    }

    [[nodiscard]] bool wait_for_title(const std::string& pattern) const {
        return wait_until([&] {
            return get_error_message([&] { display.run_xdotool("search --onlyvisible --name '" + pattern + "'"); })
                .empty();
        });
    }

    [[nodiscard]] bool wait_for_pixel(const std::function<bool(Rgb8)>& predicate) const {
        return wait_until([&] { return std::ranges::any_of(display.capture_screen().pixels(), predicate); });
    }

    ScratchDirectory directory;
    VirtualDisplay display;
    std::optional<TestProcess> process;
};

TEST_F(DesktopLaunch, OpensASceneAndListsItAsARecentFile) {
    scene::save_scene(CardSceneBuilder{}.build(), directory / "100%s ##cards.lume");
    launch_program({directory / "100%s ##cards.lume"});
    ASSERT_TRUE(wait_for_title("cards.lume - Chronolume"));

    launch_program({});
    ASSERT_TRUE(wait_for_title("^Chronolume$"));
    EXPECT_TRUE(wait_until([&] {
        display.run_xdotool("mousemove 300 423 click 1");
        return get_error_message([&] { display.run_xdotool("search --name cards.lume"); }).empty();
    }));
}

TEST_F(DesktopLaunch, ShowsALoadErrorInTheWindow) {
    write_file(directory / "cut.lume", "PK");
    launch_program({directory / "cut.lume"});
    EXPECT_TRUE(wait_for_pixel([](Rgb8 pixel) { return pixel.r > 200 && pixel.g < 140 && pixel.b > 90; }));
    EXPECT_TRUE(process->is_running());
}

TEST_F(DesktopLaunch, AnalysesADirectoryOfLeftAndRightViews) {
    for (int frame_index = 0;
         const synthetic::CoinFrame& frame : synthetic::render_coin_frames({.size = {160, 120}, .frame_count = 3})) {
        const std::string name = std::format("{}.png", frame_index++);
        write_file(directory / "coin/Left" / name, media::encode_png(frame.eyes[0]));
        write_file(directory / "coin/Right" / name, media::encode_png(frame.eyes[1]));
    }
    launch_program({directory / "coin"});
    ASSERT_TRUE(wait_for_title("coin.lume - Chronolume"));
    EXPECT_EQ(std::get<scene::ShapeScene>(scene::load_scene(directory / "coin.lume")).frame_count(), 3);
}

}  // namespace
}  // namespace lume::test
