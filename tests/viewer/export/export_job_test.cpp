#include <gmock/gmock.h>

#include <format>
#include <future>
#include <set>

#include "engine/media/image/image_io.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/support/shell.h"
#include "tests/support/test_process.h"
#include "viewer/export/export_job.h"
#include "viewer/project/document.h"
#include "viewer/project/serialization/project_file.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

class ExportJobTest : public testing::Test {
protected:
    ExportJobTest() {
        enable_vulkan_validation();
        scene::save_scene(BallScene{}.build_scene(), scratch / "ball.lume");
        write_file(project_path, R"({"scene": "ball.lume", "keyframes": {
            "time.frame": [{"at": 0, "value": 4, "easing": "linear"}, {"at": 1, "value": 20}],
            "sun.tint": [{"at": 0, "value": "#ff4020"}, {"at": 1, "value": "#2040ff"}]}})");
    }

    void run_render(const std::string& output_name, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(), {"render", project_path, "--fps", "6", "-o", scratch / output_name});
        const ProcessResult result = run_program(arguments);
        ASSERT_EQ(result.exit_status, 0) << result.standard_error;
    }

    /// Runs `command` in the scratch directory and returns its standard output.
    [[nodiscard]] std::string run_shell(const std::string& command) const {
        EXPECT_EQ(run_shell_command(scratch.path(), command + " >stdout.txt"), 0);
        return read_text(scratch / "stdout.txt");
    }

    ScratchDirectory scratch;
    std::filesystem::path project_path = scratch / "animation.json";
};

TEST_F(ExportJobTest, KeyframesRoundTripAndCountAsEdits) {
    const project::Project original = project::read_project(project_path);
    project::write_project(original, scratch / "again.json");
    EXPECT_EQ(project::read_project(scratch / "again.json").render_state.keyframes, original.render_state.keyframes);
    render::RenderState modified_state = original.render_state;
    modified_state.keyframes.apply_tracks(1, modified_state.settings);
    EXPECT_TRUE(project::has_same_edit_state(modified_state, original.render_state));
    modified_state.keyframes.remove_keys(1);
    EXPECT_FALSE(project::has_same_edit_state(modified_state, original.render_state));
    EXPECT_THAT(get_error_message([&] {
                    return project::parse_project(
                        R"({"scene": "a", "keyframes": {"sun.gain": [{"at": 0, "value": 9}]}})", project_path);
                }),
                HasSubstr("keyframes.sun.gain[0].value"));
}

TEST_F(ExportJobTest, AKeyAtTimeZeroKeepsTheFootageFrameCount) {
    write_file(project_path, R"({"scene": "ball.lume", "keyframes": {"time.frame": [{"at": 0, "value": 4}]}})");
    const project::LoadedProject loaded = project::load_project(project_path);
    const exporting::ExportTimeline timeline(loaded, {});
    EXPECT_EQ(timeline.frame_count(), BallScene::kFramesPerDay);
    EXPECT_EQ(timeline.get_render_state(9).settings.time.frame, 9);
}

TEST_F(ExportJobTest, VideoMatchesTheStillsInColourAndFrameCount) {
    run_render("still%d.png");
    for (const std::string name : {"a.mp4", "a.mov"}) {
        run_render(name);
        const std::string stream_info = run_shell("ffprobe -v error -show_streams " + name);
        for (const char* expected_field :
             {"nb_frames=6\n", "duration=1.000", "color_space=bt709", "color_primaries=bt709",
              name == "a.mp4" ? "pix_fmt=yuv420p\n" : "codec_name=prores"}) {
            EXPECT_THAT(stream_info, HasSubstr(expected_field));
        }
        const std::string bytes = read_text(scratch / name);
        EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));
        static_cast<void>(
            run_shell("ffmpeg -v error -y -i " + name +
                      " -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -start_number 0 decoded%d.png"));
        for (int i = 0; i < 6; ++i) {
            EXPECT_LT(compute_mean_difference(media::read_image(scratch / std::format("decoded{}.png", i)),
                                              media::read_image(scratch / std::format("still{}.png", i))),
                      3.5)
                << name << i;
        }
    }
    EXPECT_GT(
        compute_mean_difference(media::read_image(scratch / "still0.png"), media::read_image(scratch / "still5.png")),
        10);
}

TEST_F(ExportJobTest, AFrameRangeMatchesTheFullExportAndEndsOnTheLastKey) {
    run_render("whole%d.png");
    run_render("part%d.png", {"--frames", "4:5"});
    EXPECT_EQ(read_file(scratch / "part4.png"), read_file(scratch / "whole4.png"));
    run_render("last.png", {"--set", "time.frame=20", "--set", "sun.tint=#2040ff"});
    EXPECT_EQ(read_file(scratch / "last.png"), read_file(scratch / "part5.png"));
}

TEST_F(ExportJobTest, SixteenBitOutputHasMoreLevelsOfTheSameImage) {
    run_render("8.png");
    run_render("16.png", {"--bits", "16"});
    EXPECT_LT(compute_mean_difference(media::read_image(scratch / "8.png"), media::read_image(scratch / "16.png")),
              0.7);
    const std::string raw_pixels = run_shell("ffmpeg -v error -i 16.png -f rawvideo -pix_fmt rgb48le -");
    std::set<std::string> levels;
    for (std::size_t offset = 0; offset < raw_pixels.size(); offset += 2) levels.insert(raw_pixels.substr(offset, 2));
    EXPECT_GT(levels.size(), 1000);
}

TEST_F(ExportJobTest, ACancelledJobReplacesNothing) {
    const project::LoadedProject loaded = project::load_project(project_path);
    for (const auto& [output_name, first_file_name] :
         {std::pair("out/a.mp4", "out/a.mp4"), std::pair("out/%d.png", "out/0.png")}) {
        write_file(scratch / first_file_name, "earlier");
        Progress progress;
        auto result = std::async(std::launch::async, exporting::run_export_job,
                                 exporting::ExportJob{.source = loaded,
                                                      .output_path = scratch / output_name,
                                                      .timing = {.duration_seconds = 100},
                                                      .force = true},
                                 std::ref(progress));
        while (progress.get_snapshot().fraction < 0.002) {
            ASSERT_EQ(result.wait_for(std::chrono::milliseconds(2)), std::future_status::timeout);
        }
        progress.cancel();
        EXPECT_THAT(get_error_message([&] { return result.get(); }), HasSubstr("cancelled"));
        EXPECT_EQ(read_text(scratch / first_file_name), "earlier");
        EXPECT_EQ(std::filesystem::remove_all(scratch / "out"), 2);
    }
}

}  // namespace
}  // namespace lume::test
