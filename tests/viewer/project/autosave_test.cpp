#include "engine/media/image/image_io.h"
#include "tests/viewer/project/project_fixture.h"
#include "viewer/project/origin/scene_lookup.h"
#include "viewer/project/serialization/project_file.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

using Autosaves = DocumentFixture;

TEST_F(Autosaves, FollowARenamedDirectoryAndIgnoreOtherFootageAtTheOldPath) {
    write_unsaved_change(scene_path, 2);
    fs::rename(directory, root_directory / "moved");
    write_scene(scene_path, make_origin(2, 25));
    project::Document other(scene_path);
    EXPECT_FALSE(other.has_unsaved_changes());
    EXPECT_THAT(other.get_load_messages(), Contains(HasSubstr("was not applied")));
    set_sky_gain(other, 3);
    EXPECT_EQ(read_sky_gain(root_directory / "moved/day.lume"), 2);
    EXPECT_EQ(read_sky_gain(scene_path), 3);
}

TEST_F(Autosaves, IdentifyASceneWithoutAnOriginByItsContent) {
    write_scene(scene_path, {});
    write_unsaved_change(scene_path, 2);
    fs::rename(scene_path, root_directory / "renamed.lume");
    scene::save_scene(BallScene{.size = {32, 20}, .square_size_pixels = 3}.build_scene(), scene_path);
    EXPECT_EQ(read_sky_gain(scene_path), 1);
    EXPECT_EQ(read_sky_gain(root_directory / "renamed.lume"), 2);
}

TEST_F(Autosaves, FollowTheFootageToAnotherAnalysis) {
    project::Document first(scene_path);
    first.get_settings().time.frame = 10;
    set_sky_gain(first, 2);
    write_scene(directory / "longer.lume", make_origin(1, 50, -5));
    project::Document second(directory / "longer.lume");
    EXPECT_EQ(second.get_settings().timelapse.sky_gain, 2);
    EXPECT_DOUBLE_EQ(second.get_settings().time.frame, 15);
    set_sky_gain(second, 3);
    EXPECT_EQ(read_sky_gain(scene_path), 2);
    EXPECT_EQ(read_sky_gain(directory / "longer.lume"), 3);
}

TEST_F(Autosaves, OfIdenticalProjectsOnOneSceneStaySeparateAcrossAMove) {
    for (const char* name : {"a.json", "b.json", "c.json"}) project::write_project({scene_path}, directory / name);
    write_unsaved_change(directory / "a.json", 2);
    write_unsaved_change(directory / "b.json", 3);
    fs::rename(directory, root_directory / "moved");
    EXPECT_EQ(read_sky_gain(root_directory / "moved/day.lume"), 1);
    EXPECT_EQ(read_sky_gain(root_directory / "moved/c.json"), 1);
    EXPECT_EQ(read_sky_gain(root_directory / "moved/b.json"), 3);
    fs::rename(root_directory / "moved/a.json", root_directory / "moved/renamed.json");
    EXPECT_EQ(read_sky_gain(root_directory / "moved/renamed.json"), 2);
}

TEST_F(Autosaves, KeepDecalsWhoseNamesAreNotUtf8AcrossAMove) {
    const fs::path latin1_scene = directory / "caf\xE9 100%.lume";
    const fs::path image = directory / "l\xF6go.png";
    fs::rename(scene_path, latin1_scene);
    write_file(image, media::encode_png(Image<Rgb8>({3, 2})));
    project::Document document(latin1_scene);
    document.get_render_state().edits = {std::make_shared<const render::Edit>(
        render::Edit{.tool = render::EditTool::kDecal, .points = {{0, 0}}, .decal_path = image})};
    document.commit_edit();
    fs::rename(directory, root_directory / "\xFF");

    project::Document reopened(root_directory / "\xFF" / latin1_scene.filename());
    const project::Project saved = project::load_project(reopened.save(reopened.get_save_path())).project;
    EXPECT_EQ(saved.scene_path.filename(), latin1_scene.filename());
    ASSERT_EQ(saved.render_state.edits.size(), 1);
    EXPECT_EQ(saved.render_state.edits[0]->decal_image->size(), (Size{3, 2}));
}

TEST_F(Autosaves, OfTwoWindowsAreBothReachable) {
    project::Document first(scene_path);
    project::Document second(scene_path);
    set_sky_gain(first, 2);
    set_sky_gain(second, 3);
    project::Document third(scene_path);
    EXPECT_EQ(third.get_settings().timelapse.sky_gain, 3);
    EXPECT_THAT(third.get_load_messages(), Contains(HasSubstr("day-unsaved.json")));
    EXPECT_EQ(project::load_project(directory / "day-unsaved.json").project.render_state.settings.timelapse.sky_gain,
              2);
    EXPECT_EQ(project::Document(scene_path).get_load_messages().size(), 1);
}

TEST_F(Autosaves, AreRewrittenOnCloseIfAnotherWindowDiscardedThem) {
    project::Document first(scene_path);
    set_sky_gain(first, 2);
    project::Document(scene_path).revert_to_saved();
    EXPECT_EQ(read_sky_gain(scene_path), 1);
    first.flush_autosave();
    EXPECT_EQ(read_sky_gain(scene_path), 2);
}

TEST_F(Autosaves, SurviveUndoAfterRecoveryAndRevertIsUndoable) {
    write_unsaved_change(scene_path, 2);
    project::Document document(scene_path);
    set_sky_gain(document, 3);
    for (int count = 0; count < 5; ++count) document.undo();
    EXPECT_EQ(document.get_settings().timelapse.sky_gain, 2);
    EXPECT_EQ(read_sky_gain(scene_path), 2);
    document.revert_to_saved();
    EXPECT_FALSE(document.has_unsaved_changes());
    document.undo();
    EXPECT_EQ(read_sky_gain(scene_path), 2);
}

TEST_F(Autosaves, ThatFailedAreRetriedOnClose) {
    write_file(project::get_state_directory() / "autosave", std::string_view("not a directory"));
    project::Document document(scene_path);
    EXPECT_THROW(set_sky_gain(document, 2), Error);
    EXPECT_THROW(document.flush_autosave(), Error);
    fs::remove(project::get_state_directory() / "autosave");
    document.flush_autosave();
    EXPECT_EQ(read_sky_gain(scene_path), 2);
}

TEST_F(Autosaves, OfVersion1AreRecoveredAndThenFollowTheScene) {
    const fs::path version_1 = project::get_state_directory() / "autosave" /
                               project::make_hashed_file_name(fs::canonical(scene_path).string(), ".json");
    EXPECT_EQ(project::make_hashed_file_name("a", ".json"), "a-af63dc4c8601ec8c.json");
    write_file(version_1, std::string_view(R"({"version": 1, "scene": "../../../work/day.lume",
                                               "settings": {"sky.gain": 2, "time.frame": 3}, "edits": []})"));
    EXPECT_EQ(read_sky_gain(scene_path), 2);
    EXPECT_FALSE(exists(version_1));
    fs::rename(directory, root_directory / "moved");
    EXPECT_EQ(read_sky_gain(root_directory / "moved/day.lume"), 2);
}

TEST_F(Autosaves, NeverWinOverAProjectThatChangedBeforeThem) {
    project::write_project({scene_path}, project_path);
    project::Document document(project_path);
    project::write_project({scene_path, {{.timelapse = {.sky_gain = 3}}}}, project_path);
    set_sky_gain(document, 2);
    project::Document reopened(project_path);
    EXPECT_EQ(reopened.get_settings().timelapse.sky_gain, 3);
    EXPECT_THAT(reopened.get_load_messages(), Contains(HasSubstr("The project has changed")));
    EXPECT_EQ(read_sky_gain(directory / "day-unsaved.json"), 2);
}

using ProjectSaving = DocumentFixture;

TEST_F(ProjectSaving, KeepsBothVersionsOfAProjectThatChangedOnDisk) {
    project::write_project({scene_path}, project_path);
    project::Document document(project_path);
    for (const float gain : {0.5F, 2.0F}) {
        set_sky_gain(document, gain);
        EXPECT_EQ(document.save(document.get_save_path()), project_path);
    }
    const auto modification_time = last_write_time(project_path);
    project::write_project({scene_path, {{.timelapse = {.sky_gain = 3}}}}, project_path);
    last_write_time(project_path, modification_time);
    EXPECT_EQ(document.save(document.get_save_path()), directory / "day-2.json");
    EXPECT_EQ(document.save(document.get_save_path()), directory / "day-2.json");
    EXPECT_EQ(read_sky_gain(project_path), 3);
    EXPECT_EQ(read_sky_gain(directory / "day-2.json"), 2);
}

using SceneLookup = DocumentFixture;

TEST_F(SceneLookup, OpensTheUnsavedWorkOrElseTheProjectOfTheFootage) {
    const auto open_footage = [&](int footage_id) {
        return project::open_existing_analysis(make_origin(footage_id, 25).fingerprint, std::span(&directory, 1));
    };
    write_file(directory / "other.json", std::string_view("not a project"));
    EXPECT_EQ(open_footage(2), nullptr);
    write_unsaved_change(scene_path, 2);
    std::unique_ptr<project::Document> document = open_footage(1);
    ASSERT_NE(document, nullptr);
    EXPECT_EQ(document->get_path(), scene_path);
    document->save(project_path);
    document = open_footage(1);
    ASSERT_NE(document, nullptr);
    EXPECT_EQ(document->get_path(), project_path);
    EXPECT_EQ(document->get_settings().timelapse.sky_gain, 2);
}

}  // namespace
}  // namespace lume::test
