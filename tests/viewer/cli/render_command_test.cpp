#include <gmock/gmock.h>

#include "engine/media/image/image_io.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/support/test_process.h"

namespace lume::test {
namespace {

class RenderCommand : public testing::Test {
protected:
    RenderCommand() { scene::save_scene(BallScene().build_scene(), scene_path); }

    ProcessResult run_render(std::vector<std::string> arguments,
                             const std::string& prelude = "unset DISPLAY WAYLAND_DISPLAY") {
        arguments.insert(arguments.begin(), {"render", scene_path});
        return run_program(arguments, prelude);
    }

    TestGpu gpu;
    ScratchDirectory scratch;
    const std::string scene_path = scratch / "ball.lume";
};

TEST_F(RenderCommand, NumbersListsFromZeroAndRangesByFrame) {
    const scene::Scene scene = scene::load_scene(scene_path);
    ASSERT_EQ(
        run_render({"-o", scratch / "100%d" / "%04d.png", "--frames", "3,9.5", "--set", "sun.gain=0.5"}).exit_status,
        0);
    EXPECT_EQ(media::read_image(scratch / "100%d" / "0001.png"),
              gpu.render_image(scene, {{.time = {.frame = 9.5}, .timelapse = {.sun_gain = 0.5F}}}));
    ASSERT_EQ(
        run_render({"-o", scratch / "range" / "50%-%02d.png", "--frames", "23:24", "--size", "80x60"}).exit_status, 0);
    EXPECT_EQ(media::read_image(scratch / "range" / "50%-24.png"),
              gpu.render_image(scene, {{.time = {.frame = 24}}}, Size{80, 60}));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "range"), {}), 2);
}

TEST_F(RenderCommand, InvalidInputPrintsOneLineAndReplacesNothing) {
    const std::string output_path = scratch / "a.png";
    write_file(output_path, std::string_view("earlier"));
    const std::vector<std::array<std::string, 3>> cases{
        {"--frames", "25", "frames 0 to 24"},    {"--frames", "1,2", "%04d"},
        {"--frames", "1;2", "such as"},          {"--size", "0x9", "1280x720"},
        {"--set", "sun.gane=1", "\"sun.gain\""}, {"--set", "view.layer=depth", "kind of scene"},
        {"--look", "Tune", "\"Toon\""}};
    for (const auto& [option, value, expected_text] : cases) {
        const ProcessResult result = run_render({"-o", output_path, "--force", option, value});
        EXPECT_EQ(result.exit_status, 1) << value;
        EXPECT_THAT(result.standard_error, testing::HasSubstr(expected_text));
        EXPECT_EQ(std::ranges::count(result.standard_error, '\n'), 1) << result.standard_error;
    }
    EXPECT_EQ(read_text(output_path), "earlier");
}

TEST_F(RenderCommand, ReportsAMissingDeviceOrDisplay) {
    const ProcessResult result =
        run_render({"-o", scratch / "a.png"}, "export VK_DRIVER_FILES=/dev/null VK_ICD_FILENAMES=/dev/null");
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.standard_error, testing::HasSubstr("mesa-vulkan-drivers"));
    EXPECT_THAT(run_program({"view", scene_path}, "export SDL_VIDEODRIVER=dummy").standard_error,
                testing::HasSubstr("no display"));
}

}  // namespace
}  // namespace lume::test
