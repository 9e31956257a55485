#include <array>

#include "engine/media/stereo/stereo_frame_source.h"
#include "tests/engine/media/fixtures.h"

namespace lume {
namespace {

using test::get_error_message;
using test::kTestPatternSize;
using test::make_test_pattern;
using testing::HasSubstr;

std::vector<media::Frame> make_timed_frames(int count) {
    std::vector<media::Frame> frames(count);
    for (int i = 0; i < count; ++i) frames[i] = {make_test_pattern(i), {.clock_seconds = 60 * i}};
    return frames;
}

TEST(MemoryFrameSource, ReadsSamplesAndReopens) {
    media::FrameSource source("preview", make_timed_frames(6));
    EXPECT_EQ(source.name(), "preview");
    EXPECT_EQ(source.size(), kTestPatternSize);
    EXPECT_EQ(source.estimate_frame_count(), 6);
    EXPECT_TRUE(source.list_files().empty());
    EXPECT_EQ(source.sample_frames(2).at(1).capture.clock_seconds, 240);
    EXPECT_EQ(source.sample_frames(32).size(), 6);

    const auto last_batch = source.read_frames(4, source.read_frames(4));
    ASSERT_EQ(last_batch.size(), 2);
    EXPECT_TRUE(last_batch[1].image == make_test_pattern(5));
    EXPECT_TRUE(source.read_frames(1).empty());
    EXPECT_TRUE(source.reopen().read_frames(1).at(0).image == make_test_pattern(0));
}

TEST(MemoryFrameSource, RejectsEmptyInputAndMixedSizes) {
    EXPECT_THAT(get_error_message([] { return media::FrameSource("preview", make_timed_frames(0)).size(); }),
                HasSubstr("preview: has no frames"));
    auto frames = make_timed_frames(2);
    frames[1].image = make_test_pattern(1, {8, 4});
    EXPECT_THAT(get_error_message([&] { return media::FrameSource("preview", frames).size(); }), HasSubstr("8x4"));
}

TEST(MemoryStereoFrameSource, ReadsPairsByIndex) {
    const media::StereoFrameSource source(
        "rig", {{make_test_pattern(0), make_test_pattern(1)}, {make_test_pattern(2), make_test_pattern(3)}});
    EXPECT_EQ(source.frame_count(), 2);
    EXPECT_EQ(source.size(), kTestPatternSize);
    EXPECT_EQ(source.get_frame_name(1), "rig frame 1");
    EXPECT_TRUE(source.get_thumbnail(1) == make_test_pattern(2));
    EXPECT_TRUE(source.list_files().empty());
    const auto frames = source.read_frames(std::array{1, 0}, 96, Progress());
    EXPECT_TRUE(frames.at(0).image == make_test_pattern(2));
    EXPECT_TRUE(frames.at(0).right_image == make_test_pattern(3));
    EXPECT_TRUE(frames.at(1).right_image == make_test_pattern(1));
}

TEST(MemoryStereoFrameSource, DownscalesDepthWithItsImage) {
    const media::StereoFrameSource source(
        "rig", {{.image = make_test_pattern(0), .depth = Image<float>(kTestPatternSize, 2.5F)}});
    const media::StereoFrame frame = source.read_frames(std::array{0}, 48, Progress()).at(0);
    EXPECT_EQ(frame.image.size(), (Size{48, 32}));
    EXPECT_TRUE(frame.depth == Image<float>({48, 32}, 2.5F));
    EXPECT_TRUE(frame.right_image.empty());
}

TEST(MemoryStereoFrameSource, RejectsEmptyInputAndMissingPartners) {
    const auto get_open_error = [](const std::vector<media::StereoFrame>& frames) {
        return get_error_message([&] { return media::StereoFrameSource("rig", frames).size(); });
    };
    EXPECT_THAT(get_open_error({}), HasSubstr("rig: has no frames"));
    EXPECT_THAT(get_open_error({{make_test_pattern(0), make_test_pattern(1)}, {make_test_pattern(2)}}),
                HasSubstr("frame 1 needs an image and a right image of 96x64"));
}

}  // namespace
}  // namespace lume
