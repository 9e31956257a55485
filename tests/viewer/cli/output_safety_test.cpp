#include <gmock/gmock.h>

#include <format>

#include "analysis/synthetic/stereo_coin.h"
#include "analysis/synthetic/timelapse.h"
#include "engine/scene/scene.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/card_scene.h"
#include "tests/support/test_process.h"
#include "viewer/jobs/scene_output.h"

namespace lume::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Runs commands in a scratch directory.
class CommandOutputs : public testing::Test {
protected:
    [[nodiscard]] ProcessResult run_command(const std::vector<std::string>& arguments) const {
        return run_program(arguments, std::format("cd '{}'", scratch.path().string()));
    }

    void expect_success(const std::vector<std::string>& arguments) const {
        const ProcessResult result = run_command(arguments);
        EXPECT_EQ(result.exit_status, 0) << result.standard_error;
    }

    /// The command must fail with one line that names `file_name`, and leave that file unchanged.
    void expect_protected(const std::string& file_name, const std::vector<std::string>& arguments) const {
        const Bytes original = read_file(scratch / file_name);
        const ProcessResult result = run_command(arguments);
        EXPECT_EQ(result.exit_status, 1);
        EXPECT_THAT(result.standard_error, testing::AllOf(HasSubstr(file_name + ": "), HasSubstr("--force")));
        EXPECT_EQ(std::ranges::count(result.standard_error, '\n'), 1) << result.standard_error;
        EXPECT_TRUE(read_file(scratch / file_name) == original) << file_name;
    }

    void write_timelapse(const std::string& directory, int day_of_year = 100,
                         math::GeoCoordinate position = {43, 11.5}) const {
        synthetic::SyntheticTimelapseOptions options{
            .size = {96, 64}, .frames_per_day = 12, .days_of_year = {day_of_year}};
        options.location = position;
        synthetic::SyntheticTimelapse(options).write_jpegs(scratch / directory);
    }

    void write_stereo(const std::string& directory, int frame_count) const {
        synthetic::write_coin_jpegs(synthetic::render_coin_frames({.size = {96, 72}, .frame_count = frame_count}),
                                    scratch / directory);
    }

    ScratchDirectory scratch;
};

TEST_F(CommandOutputs, RenderReplacesOnlyItsOwnFiles) {
    scene::save_scene(BallScene{.size = {32, 20}}.build_scene(), scratch / "ball.lume");
    for (const std::string name : {"a.png", "a.jpg", "a.mp4"}) {
        write_file(scratch / name, "user data");
        expect_protected(name, {"render", "ball.lume", "--frames", "1", "-o", name});
        expect_success({"render", "ball.lume", "--frames", "1", "-o", name, "--force"});
        const Bytes first_render = read_file(scratch / name);
        expect_success({"render", "ball.lume", "--frames", "9", "-o", name});
        EXPECT_FALSE(read_file(scratch / name) == first_render);
    }
}

TEST_F(CommandOutputs, OneUserFileRejectsASequenceBeforeRendering) {
    scene::save_scene(BallScene{.size = {32, 20}}.build_scene(), scratch / "ball.lume");
    write_file(scratch / "src/IMG_0007.jpg", "user data");
    expect_protected("src/IMG_0007.jpg", {"render", "ball.lume", "-o", "src/IMG_%04d.jpg"});
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "src"), {}), 1);
}

TEST_F(CommandOutputs, AnAnalysedRenderIsProtectedAsFootage) {
    scene::save_scene(BallScene{.size = {48, 32}}.build_scene(), scratch / "ball.lume");
    for (const auto& [output, input, first_file] :
         {std::array{"day.mp4", "day.mp4", "day.mp4"}, std::array{"day/%02d.png", "day", "day/00.png"}}) {
        expect_success({"render", "ball.lume", "-o", output});
        expect_success({"factor", input, "-o", "day.lume"});
        expect_protected(first_file, {"render", "day.lume", "-o", output});
    }
}

TEST_F(CommandOutputs, AnalysisReplacesOnlyScenesAndReports) {
    write_timelapse("photos");
    write_stereo("dance", 2);
    write_file(scratch / "work.json", "{}");
    write_file(scratch / "notes", "user data");
    expect_protected("work.json", {"factor", "photos", "--report", "work.json"});
    expect_protected("notes", {"factor", "photos", "-o", "notes"});
    expect_protected("notes", {"shape", "dance", "-o", "notes"});
    EXPECT_FALSE(exists(scratch / "photos.lume"));
    for (int i = 0; i < 2; ++i) expect_success({"factor", "photos", "-o", "day.lume", "--report", "day.html"});
    expect_protected("day.lume", {"factor", "photos", "--report", "day.lume"});
}

TEST_F(CommandOutputs, ADefaultNameReplacesOnlyTheSceneOfTheSameFootage) {
    write_timelapse("monday/DCIM", 100);
    write_timelapse("tuesday/DCIM", 101);
    write_stereo("monday/dance", 2);
    write_stereo("tuesday/dance", 3);
    for (const auto& [command, name] : {std::pair<std::string, std::string>("factor", "DCIM"), {"shape", "dance"}}) {
        expect_success({command, "monday/" + name});
        const Bytes monday_scene = read_file(scratch / (name + ".lume"));
        EXPECT_THAT(run_command({command, "tuesday/" + name, "--force"}).standard_error,
                    HasSubstr(std::format("so the scene is {}-2.lume", name)));
        expect_success({command, "tuesday/" + name, "--max-size", "88"});
        EXPECT_TRUE(read_file(scratch / (name + ".lume")) == monday_scene);
        EXPECT_EQ(std::visit([](const auto& scene) { return scene.size().width; },
                             scene::load_scene(scratch / (name + "-2.lume"))),
                  88);
        EXPECT_FALSE(exists(scratch / (name + "-3.lume")));
    }
}

TEST_F(CommandOutputs, ADefaultNameTakenDuringTheAnalysisIsNotReplaced) {
    const fs::path original_directory = fs::current_path();
    fs::current_path(scratch.path());
    jobs::SceneOutput output(jobs::DefaultSceneFile{"DCIM", 1});
    write_file("DCIM.lume", "another scene");
    Progress progress;
    output.save(BallScene{.size = {32, 20}}.build_scene(), progress);
    fs::current_path(original_directory);
    EXPECT_EQ(output.get_path(), "DCIM-2.lume");
    EXPECT_EQ(read_text(scratch / "DCIM.lume"), "another scene");
    EXPECT_NO_THROW(static_cast<void>(scene::load_scene(scratch / "DCIM-2.lume")));
}

TEST_F(CommandOutputs, ExportRemovesTheLayersOfTheEarlierScene) {
    scene::save_scene(BallScene{.size = {32, 20}}.build_scene(), scratch / "ball.lume");
    scene::save_scene(CardSceneBuilder{}.build(), scratch / "cards.lume");
    write_file(scratch / "layers/curves.csv", "user data");
    expect_success({"export", "cards.lume", "-o", "layers"});
    expect_protected("layers/curves.csv", {"export", "ball.lume", "-o", "layers"});
    EXPECT_TRUE(exists(scratch / "layers/mask-00.png"));
    fs::rename(scratch / "layers/curves.csv", scratch / "layers/notes.csv");
    expect_success({"export", "ball.lume", "-o", "layers"});
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(scratch / "layers")) names.push_back(entry.path().filename());
    EXPECT_THAT(names, testing::UnorderedElementsAre(".chronolume-export.json", "notes.csv", "sky-mask.png",
                                                     "skylight.png", "sunlight.png", "shift.pfm", "normals.pfm",
                                                     "curves.csv", "sun-curve.csv"));
}

TEST_F(CommandOutputs, AScenesSunPathUsesTheRoundedPosition) {
    write_timelapse("photos", 100, {42.123456, 15.654321});
    expect_success({"factor", "photos", "-o", "tagged.lume"});
    expect_success({"factor", "photos", "-o", "precise.lume", "--location", "41.9,15.3"});
    expect_success({"factor", "photos", "-o", "rounded.lume", "--location", "42,15.5"});
    EXPECT_EQ(std::get<scene::TimelapseScene>(scene::load_scene(scratch / "tagged.lume")).latitude_degrees, 42);
    EXPECT_TRUE(read_file(scratch / "tagged.lume") == read_file(scratch / "rounded.lume"));
    EXPECT_TRUE(read_file(scratch / "precise.lume") == read_file(scratch / "rounded.lume"));
}

TEST_F(CommandOutputs, ScenesReportsAndExportsContainNoAbsolutePath) {
    write_timelapse("in/first", 100);
    write_timelapse("in/second", 101);
    write_file(scratch / "in/first/empty.jpg", "");
    fs::permissions(scratch / "in/second/IMG_0003.jpg", fs::perms::none);
    fs::create_directory(scratch / "in/locked");
    fs::permissions(scratch / "in/locked", fs::perms::none);
    write_stereo("in/a", 2);
    write_stereo("in/b", 3);
    expect_success({"factor", scratch / "in/first", scratch / "in/second/", scratch / "in/locked", "-o",
                    scratch / "out/day.lume", "--report", scratch / "out/day.html"});
    fs::permissions(scratch / "in/locked", fs::perms::owner_all);
    expect_success({"shape", "--left", scratch / "in/a/left", scratch / "in/b/left", "--right", scratch / "in/a/right",
                    scratch / "in/b/right", "-o", scratch / "out/dance.lume"});
    for (const std::string name : {"out/day", "out/dance"}) {
        expect_success({"export", scratch / (name + ".lume"), "-o", scratch / name});
    }
    EXPECT_THAT(read_text(scratch / "out/day.html"), HasSubstr(">first/empty.jpg"));
    EXPECT_THAT(std::get<scene::ShapeScene>(scene::load_scene(scratch / "out/dance.lume")).sources.at(0).name,
                testing::StartsWith("a/left/"));
    for (const auto& entry : fs::recursive_directory_iterator(scratch / "out")) {
        if (!entry.is_regular_file()) continue;
        EXPECT_FALSE(read_text(entry).contains(scratch.path().filename().string())) << entry;
    }
}

}  // namespace
}  // namespace lume::test
