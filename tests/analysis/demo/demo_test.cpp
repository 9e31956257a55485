#include "viewer/jobs/demo_scenes.h"

#include <gmock/gmock.h>

#include "engine/media/image/image_io.h"
#include "engine/scene/scene.h"
#include "tests/support/image_comparison.h"
#include "tests/support/test_process.h"

namespace lume {
namespace {

TEST(Demo, AnalysesOneSceneOfEachKindWithoutWarnings) {
    const test::ScratchDirectory scratch;
    Progress progress;
    const auto scene_paths = jobs::build_demo_scenes({.output_directory = scratch.path(), .width = 320}, progress);
    ASSERT_EQ(scene_paths.size(), 2);
    const auto square_scene = std::get<scene::TimelapseScene>(scene::load_scene(scene_paths[0]));
    EXPECT_EQ(square_scene.frame_count(), 80);
    EXPECT_TRUE(square_scene.has_location);
    EXPECT_EQ(square_scene.origin.frame_ids.size(), 80);
    EXPECT_LT(square_scene.fit_summary.relative_rms_error, 0.08);
    EXPECT_THAT(square_scene.fit_summary.warnings, testing::IsEmpty());
    EXPECT_GE(std::get<scene::ShapeScene>(scene::load_scene(scene_paths[1])).frame_count(), 5);
}

TEST(Demo, RendersImagesAndPrintsTheirPathsWithoutADisplay) {
    const test::ScratchDirectory scratch;
    const test::ProcessResult result =
        test::run_program({"demo", "--width", "160", "-o", scratch.path()}, "unset DISPLAY WAYLAND_DISPLAY");
    ASSERT_EQ(result.exit_status, 0) << result.standard_error;
    EXPECT_THAT(result.standard_output, testing::HasSubstr("demo-square-no-sun.png"));
    EXPECT_GT(test::compute_mean_difference(media::read_image(scratch / "demo-square-afternoon.png"),
                                            media::read_image(scratch / "demo-square-no-sun.png")),
              5);
    EXPECT_LT(test::compute_mean_difference(media::read_image(scratch / "demo-square-afternoon.png"),
                                            media::read_image(scratch / "demo-square/IMG_0064.jpg")),
              8);
}

TEST(Demo, ReplacesItsOwnFootageButNotTheUsersFiles) {
    const test::ScratchDirectory scratch;
    Progress progress;
    const demo::DemoOptions options{.output_directory = scratch.path(), .width = 160};
    demo::write_demo_footage(options, progress);
    demo::write_demo_footage(options, progress);
    for (const std::string name : {"demo-square/IMG_0003.jpg", "demo-coin/left/mine.jpg", "demo-coin.lume"}) {
        write_file(scratch / name, "user data");
        EXPECT_THAT(test::get_error_message([&] { return jobs::build_demo_scenes(options, progress); }),
                    testing::HasSubstr(name + ": exists"));
        EXPECT_EQ(test::read_text(scratch / name), "user data");
        std::filesystem::remove(scratch / name);
    }
}

}  // namespace
}  // namespace lume
