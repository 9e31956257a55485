#include "viewer/project/playback_session.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "tests/fixtures/ball_scene.h"
#include "tests/viewer/project/project_fixture.h"

namespace lume::test {
namespace {

/// A paused session at `frame` of a time-lapse with frames 0 to 24, which plays at 1.25 frames per second.
project::PlaybackSession make_playback_session(double frame, settings::LoopMode loop = settings::LoopMode::kRepeat) {
    return {std::make_shared<const scene::Scene>(BallScene{.size = {32, 20}}.build_scene()),
            {.settings = {.time = {.frame = frame, .loop = loop}}}};
}

TEST(PlaybackSession, AdvancesOnlyWhilePlaying) {
    project::PlaybackSession session = make_playback_session(2);
    session.advance_time(4);
    EXPECT_EQ(session.get_settings().time.frame, 2);
    session.toggle_playback();
    session.advance_time(4);
    EXPECT_EQ(session.get_settings().time.frame, 7);
    session.toggle_playback();
    EXPECT_FALSE(session.is_playing());
}

TEST(PlaybackSession, RepeatsBouncesOrStopsAtEitherEnd) {
    // Returns the frame and direction after playing from frame 20. A negative `shuttle_count` plays in reverse.
    const auto play = [](settings::LoopMode loop, int shuttle_count, double elapsed_seconds) {
        project::PlaybackSession session = make_playback_session(20, loop);
        for (int count = 0; count < std::abs(shuttle_count); ++count) session.shuttle(shuttle_count > 0 ? 1 : -1);
        session.advance_time(elapsed_seconds);
        return std::pair(session.get_settings().time.frame, session.get_direction());
    };
    using enum settings::LoopMode;
    EXPECT_EQ(play(kRepeat, 1, 8), std::pair(6.0, 1));
    EXPECT_EQ(play(kBounce, 1, 8), std::pair(18.0, -1));
    EXPECT_EQ(play(kOnce, 1, 8), std::pair(24.0, 0));
    EXPECT_EQ(play(kRepeat, -2, 10), std::pair(19.0, -1));
    EXPECT_EQ(play(kBounce, -1, 20), std::pair(5.0, 1));
}

TEST(PlaybackSession, StepsToWholeFramesAndClampsToTheScene) {
    project::PlaybackSession session = make_playback_session(2.5);
    session.shuttle(1);
    session.step_frames(1);
    EXPECT_FALSE(session.is_playing());
    EXPECT_EQ(session.get_settings().time.frame, 3);
    session.step_frames(-10);
    EXPECT_EQ(session.get_settings().time.frame, 0);
    session.seek_frame(99);
    EXPECT_EQ(session.get_settings().time.frame, 24);
}

TEST(PlaybackSession, SeekAppliesKeyframesAndRestartRewindsThem) {
    project::PlaybackSession session = make_playback_session(2);
    session.get_render_state().keyframes.tracks["time.frame"] = {{0, {4.0, settings::Easing::kLinear}}, {10, {24.0}}};
    const render::RenderState initial_state = session.get_render_state();
    EXPECT_EQ(session.get_animation_duration_seconds(), 10);
    session.seek_animation(5);
    EXPECT_EQ(session.get_settings().time.frame, 14);

    session.get_settings().timelapse.sky_gain = 2;
    session.shuttle(-1);
    session.restart(initial_state);
    EXPECT_FALSE(session.is_playing());
    EXPECT_EQ(session.get_animation_seconds(), 0);
    EXPECT_EQ(session.get_settings().time.frame, 4);
    EXPECT_EQ(session.get_settings().timelapse.sky_gain, 1);
}

using DocumentSession = DocumentFixture;

TEST_F(DocumentSession, PlaybackMovesTheDocumentTimeAndIsNotAnEdit) {
    project::Document document(scene_path);
    project::PlaybackSession& session = document.get_session();
    session.seek_frame(2);
    session.toggle_playback();
    session.advance_time(4);
    EXPECT_EQ(document.get_settings().time.frame, 7);
    EXPECT_FALSE(document.has_unsaved_changes());
}

}  // namespace
}  // namespace lume::test
