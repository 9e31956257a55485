#include <gmock/gmock.h>

#include "engine/media/image/image_io.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/support/scratch_directory.h"
#include "viewer/project/document.h"
#include "viewer/project/serialization/project_file.h"
#include "viewer/project/user_data/looks.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class ProjectFiles : public testing::Test {
protected:
    ProjectFiles() {
        setenv("XDG_STATE_HOME", (directory / "state").c_str(), 1);
        setenv("XDG_CONFIG_HOME", (directory / "config").c_str(), 1);
        scene::save_scene(BallScene{.size = {32, 20}}.build_scene(), scene_path);
    }

    /// The error from parsing a project that has the extra JSON `members`.
    std::string get_parse_error(const std::string& members) {
        return get_error_message(
            [&] { return project::parse_project(R"({"scene": "ball.lume", )" + members + "}", directory / "p.json"); });
    }

    ScratchDirectory directory;
    const fs::path scene_path = directory / "show" / "ball.lume";
    const fs::path project_path = directory / "show" / "ball.json";
};

TEST_F(ProjectFiles, RoundTripEverySettingAndEditAcrossADirectoryMove) {
    project::Project original{scene_path};
    for (const settings::Setting& setting : settings::get_settings_registry()) {
        const bool is_fractional =
            setting.type == settings::SettingType::kNumber || setting.type == settings::SettingType::kFrame;
        const double number = is_fractional ? std::lerp(setting.range.min, setting.range.max, 0.37) : setting.range.max;
        setting.set_value(original.render_state.settings, setting.type == settings::SettingType::kColour
                                                              ? settings::parse_setting(setting, "#12ab9f")
                                                              : number);
    }
    const fs::path decal_path = directory / "show" / "art" / "lögo [1] 100%.png";
    write_file(decal_path, media::encode_png(Image<Rgb8>({3, 2}, {1, 2, 3})));
    const render::Edit stroke{.tool = render::EditTool::kArea,
                              .layer = render::EditLayer::kShift,
                              .points = {{0.1F, 0.2F}, {-0.3F, 1.4F}},
                              .radius = 0.07F,
                              .value = 0.3F,
                              .colour_selectivity = 0.4F,
                              .relief = -0.2F,
                              .slant = 0.1F};
    original.render_state.edits = {
        std::make_shared<const render::Edit>(stroke),
        std::make_shared<const render::Edit>(
            render::Edit{.tool = render::EditTool::kDecal, .points = {{0, 0}}, .decal_path = decal_path})};
    project::write_project(original, project_path);
    fs::rename(directory / "show", directory / "moved");

    const project::Project reloaded = project::read_project(directory / "moved" / "ball.json");
    EXPECT_TRUE(reloaded.render_state.settings == original.render_state.settings);
    EXPECT_TRUE(exists(reloaded.scene_path));
    ASSERT_EQ(reloaded.render_state.edits.size(), 2);
    EXPECT_TRUE(*reloaded.render_state.edits[0] == stroke);
    EXPECT_EQ(reloaded.render_state.edits[1]->decal_image->size(), (Size{3, 2}));
}

TEST_F(ProjectFiles, ErrorsNameTheJsonPathAndTheRemedy) {
    EXPECT_THAT(get_parse_error(R"("setings": {})"),
                HasSubstr(R"(p.json: the file has an unknown key "setings"; did you mean "settings"?)"));
    EXPECT_THAT(get_parse_error(R"("settings": {"sun.gian": 1})"),
                HasSubstr(R"("sun.gian"; did you mean "sun.gain"?)"));
    EXPECT_THAT(get_parse_error(R"("settings": {"sun.gain": 9})"),
                HasSubstr(R"(settings.sun.gain cannot be "9"; it takes 0 to 4)"));
    EXPECT_THAT(get_parse_error(R"("settings": {"style.name": "tune"})"), HasSubstr("photo, exaggerated"));
    EXPECT_THAT(get_parse_error(R"("settings": {"sun.gain": 1, "sun.gain": 2})"), HasSubstr("given twice"));
    EXPECT_THAT(get_parse_error(R"("edits": [{"tool": "brush", "layer": "lit", "points": [[0, 0]], "opacity": 2}])"),
                HasSubstr(R"(edits[0].opacity cannot be "2"; it takes 0 to 1)"));
    EXPECT_THAT(
        get_parse_error(R"("edits": [{"tool": "decal", "layer": "lit", "points": [[0, 0]], "picture": "gone.png"}])"),
        HasSubstr("gone.png"));
    EXPECT_THAT(get_parse_error("\n\n\"settings\": {,}"), HasSubstr("line 3"));
    EXPECT_THAT(get_parse_error(R"("version": 3, "novelty": 1)"), HasSubstr("newer"));
}

TEST_F(ProjectFiles, AcceptAByteOrderMarkCommentsAndCrlf) {
    write_file(project_path, std::string_view("\xEF\xBB\xBF{ // comment\r\n\"scene\": \"ball.lume\", \"settings\": "
                                              "{\"sun.free\": 1, \"sky.gain\": \"0.5\"}}\r\n"));
    const settings::Settings settings = project::load_project(project_path).project.render_state.settings;
    EXPECT_TRUE(settings.timelapse.sun_free);
    EXPECT_EQ(settings.timelapse.sky_gain, 0.5F);
    EXPECT_NEAR(settings.time.frame, BallScene::kNoonFrame, 1);
}

TEST_F(ProjectFiles, UndoRevertsEditsButNotTheTime) {
    project::Document document(scene_path);
    for (const float gain : {2.0F, 3.0F}) {
        document.get_settings().timelapse.sun_gain = gain;
        document.get_settings().time.frame = gain;
        document.commit_edit();
    }
    document.undo();
    EXPECT_EQ(document.get_settings().timelapse.sun_gain, 2);
    EXPECT_EQ(document.get_settings().time.frame, 3);
    document.redo();
    EXPECT_EQ(document.get_settings().timelapse.sun_gain, 3);
    for (int count = 0; count < 5; ++count) document.undo();
    EXPECT_FALSE(document.has_unsaved_changes());
    EXPECT_TRUE(project::Document(scene_path).get_load_messages().empty());
}

TEST_F(ProjectFiles, UnsavedChangesAreRecoveredUntilSaved) {
    project::Document first(scene_path);
    first.get_settings().timelapse.sky_gain = 2;
    first.commit_edit();
    project::Document second(scene_path);
    EXPECT_EQ(second.get_settings().timelapse.sky_gain, 2);
    write_file(project_path, std::string_view("unrelated content"));
    second.save(second.get_save_path());
    EXPECT_EQ(read_text(project_path), "unrelated content");
    EXPECT_EQ(project::Document(second.get_path()).get_settings().timelapse.sky_gain, 2);
    EXPECT_EQ(project::Document(scene_path).get_settings().timelapse.sky_gain, 1);
}

TEST_F(ProjectFiles, AnExternalEditTakesPrecedenceAndUnsavedChangesAreKept) {
    project::write_project({scene_path}, project_path);
    project::Document document(project_path);
    document.get_settings().timelapse.sky_gain = 2;
    document.commit_edit();
    project::write_project({scene_path, {{.timelapse = {.sky_gain = 3}}}}, project_path);
    last_write_time(project_path, fs::file_time_type::clock::now() + std::chrono::seconds(5));
    project::Document reopened(project_path);
    EXPECT_EQ(reopened.get_settings().timelapse.sky_gain, 3);
    ASSERT_EQ(reopened.get_load_messages().size(), 1);
    EXPECT_EQ(project::read_project(reopened.get_load_messages()[0].substr(reopened.get_load_messages()[0].find('/')))
                  .render_state.settings.timelapse.sky_gain,
              2);
}

TEST_F(ProjectFiles, StateTransfersFromAPreviewSceneWithRemappedTimes) {
    project::Document preview(scene_path);
    preview.get_settings() = parse_test_settings("time.frame=12 sun.gain=2 sun.hold=1 sun.frame=24");
    scene::save_scene(BallScene{.size = {32, 20}, .day_count = 3}.build_scene(), scene_path);
    project::Document final_document(scene_path);
    preview.get_render_state().keyframes.tracks["time.frame"][3].value = 12.0;
    final_document.transfer_state_from(preview);
    EXPECT_EQ(final_document.get_render_state().keyframes.tracks["time.frame"][3].value, settings::SettingValue(37.0));
    EXPECT_TRUE(project::Document(scene_path).get_settings() ==
                parse_test_settings("time.frame=37 sun.gain=2 sun.hold=1 sun.frame=74"));
}

TEST_F(ProjectFiles, AnUnsupportedSettingIsResetWithAMessage) {
    write_file(project_path, R"({"scene": "ball.lume", "settings": {"shape.stereo": "anaglyph", "sun.gain": 2}})");
    project::Document document(project_path);
    EXPECT_EQ(document.get_settings().shape.stereo, settings::ShapeStereo::kLeft);
    EXPECT_EQ(document.get_settings().timelapse.sun_gain, 2);
    EXPECT_THAT(document.get_load_messages(), testing::ElementsAre(HasSubstr("--both-views")));
}

TEST_F(ProjectFiles, ASceneWithoutAnExtensionIsNotFootage) {
    fs::copy_file(scene_path, directory / "day");
    write_file(directory / "a.mpo", std::string_view("image data"));
    EXPECT_FALSE(project::is_footage(directory / "day"));
    EXPECT_FALSE(project::is_footage(directory / "missing.mp4"));
    EXPECT_TRUE(project::is_footage(directory / "a.mpo"));
    EXPECT_TRUE(project::is_footage(directory / "show"));
}

TEST_F(ProjectFiles, LookNamesAreSanitisedAndCaseInsensitive) {
    project::save_user_look({"../my/look", parse_test_settings("sun.gain=2 sun.free=1")});
    EXPECT_TRUE(project::find_look("../MY/look").settings == parse_test_settings("sun.gain=2"));
    EXPECT_EQ(std::distance(fs::directory_iterator(project::get_looks_directory()), {}), 1);
    EXPECT_THAT(get_error_message([] { return project::find_look("Watercolor"); }), HasSubstr("\"Watercolour\""));
    EXPECT_GE(project::load_built_in_looks().size(), 10);
}

}  // namespace
}  // namespace lume::test
