#include "viewer/project/origin/footage_record.h"

#include <ranges>

#include "tests/viewer/project/project_fixture.h"
#include "viewer/project/serialization/project_file.h"

namespace lume::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

render::RenderState make_keyframed_state(const std::vector<double>& frames) {
    render::RenderState state{{.time = {.frame = frames.front()}}};
    for (double seconds = 0; const double frame : frames) state.keyframes.tracks["time.frame"][seconds++].value = frame;
    return state;
}

void expect_keyed_frames(const render::RenderState& state, const std::vector<double>& expected) {
    std::vector<double> frames;
    for (const settings::Keyframe& key : state.keyframes.tracks.at("time.frame") | std::views::values)
        frames.push_back(std::get<double>(key.value));
    EXPECT_THAT(frames, Pointwise(DoubleNear(1e-6), expected));
}

TEST(RemapTimes, FollowsAnotherRangeAndStepOfLongFootage) {
    render::RenderState state = make_keyframed_state({1003, 2500.5, 8003});
    const project::FootageRecord record = project::make_footage_record(make_origin(1, 10'000), state);
    EXPECT_LT(record.frame_ids.size(), 140);
    EXPECT_THAT(project::remap_times(record, make_origin(1, 800, 503, 10), state), IsEmpty());
    expect_keyed_frames(state, {50, 199.75, 750});
}

TEST(RemapTimes, FollowsTheRemovalOfFramesFromTheMiddle) {
    render::RenderState state = make_keyframed_state({399, 600});
    scene::SceneOrigin origin = make_origin(1, 1000);
    const project::FootageRecord record = project::make_footage_record(origin, state);
    origin.frame_ids.erase(origin.frame_ids.begin() + 400, origin.frame_ids.begin() + 600);
    EXPECT_THAT(project::remap_times(record, origin, state), IsEmpty());
    expect_keyed_frames(state, {399, 400});
}

TEST(RemapTimes, ReportsKeyframesOutsideTheNewRangeAndFreezesNoSegment) {
    const project::FootageRecord record = project::make_footage_record(make_origin(1, 100), {});
    render::RenderState clamped = make_keyframed_state({10, 20, 90});
    EXPECT_THAT(project::remap_times(record, make_origin(1, 51), clamped),
                ElementsAre(HasSubstr("time.frame cannot be 90")));
    expect_keyed_frames(clamped, {10, 20, 50});
    render::RenderState rescaled = make_keyframed_state({10, 70, 90});
    EXPECT_EQ(project::remap_times(record, make_origin(1, 51), rescaled).size(), 1);
    expect_keyed_frames(rescaled, {10, 40, 50});
}

TEST(RemapTimes, RescalesAndReportsWhenNoFrameIsCommon) {
    render::RenderState state = make_keyframed_state({10, 40});
    EXPECT_THAT(
        project::remap_times(project::make_footage_record(make_origin(1, 41), state), make_origin(2, 21), state),
        ElementsAre(HasSubstr("rescaled")));
    expect_keyed_frames(state, {5, 20});
}

using ProjectTimes = DocumentFixture;

TEST_F(ProjectTimes, FollowTheFootageAfterAnotherAnalysis) {
    write_scene(scene_path, make_origin(1, 50));
    project::Document document(scene_path);
    document.get_render_state() = make_keyframed_state({10, 48});
    document.get_settings().timelapse.sun_frame = 21;
    document.save(project_path);
    write_scene(scene_path, make_origin(1, 25, 0, 2));

    project::Document reopened(project_path);
    EXPECT_THAT(reopened.get_load_messages(), IsEmpty());
    expect_keyed_frames(reopened.get_render_state(), {5, 24});
    EXPECT_DOUBLE_EQ(reopened.get_settings().time.frame, 5);
    EXPECT_DOUBLE_EQ(reopened.get_settings().timelapse.sun_frame, 10.5);
    reopened.save(project_path);
    expect_keyed_frames(project::load_project(project_path).project.render_state, {5, 24});
}

TEST_F(ProjectTimes, BeyondTheSceneAreRescaledAndReportedWithoutARecord) {
    render::RenderState state = make_keyframed_state({10, 48});
    state.settings.timelapse.sun_hold = true;
    state.settings.timelapse.sun_frame = 40;
    project::write_project({scene_path, state}, project_path);
    project::Document document(project_path);
    expect_keyed_frames(document.get_render_state(), {5, 24});
    EXPECT_EQ(document.get_settings().timelapse.sun_frame, 24);
    EXPECT_THAT(document.get_load_messages(),
                ElementsAre(HasSubstr("sun.frame cannot be 40"), HasSubstr("time.frame cannot be 48")));
}

TEST_F(ProjectTimes, RejectARecordWithAFrameOutOfRange) {
    write_file(project_path, std::string_view(R"({"scene": "day.lume",
        "footage": {"frame_count": 25, "fingerprint": "1", "frame_ids": {"25": "2"}}})"));
    EXPECT_THAT(get_error_message([&] { return project::load_project(project_path); }),
                HasSubstr("footage.frame_ids has the key \"25\""));
}

}  // namespace
}  // namespace lume::test
