#include <cstring>
#include <format>

#include "engine/core/parallel.h"
#include "engine/media/video/clip_codec.h"
#include "engine/media/video/video_writer.h"
#include "tests/engine/media/fixtures.h"

namespace lume {
namespace {

using test::make_test_pattern;
using testing::HasSubstr;

class Video : public test::FootageTest {
protected:
    static constexpr int kFrameCount = 12;

    void SetUp() override { write_source_frames(kFrameCount); }
    void encode_source_frames(const std::string& options) const {
        run_ffmpeg("-i source/%02d.png -sws_flags accurate_rnd+full_chroma_int -crf 1 " + options);
    }
};

TEST_F(Video, DecodesEachMatrixRangeAndBitDepth) {
    for (const char* options :
         {"-pix_fmt yuv420p a.mp4", "-pix_fmt yuvj420p -colorspace bt470bg a.mkv",
          "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p a.mov",
          "-vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc -pix_fmt yuv422p10le a.mp4",
          "-c:v rawvideo -pix_fmt uyvy422 a.avi", "-c:v png a.mov", "-c:v mjpeg -q:v 1 a.avi",
          "-c:v libx264 -pix_fmt yuv444p a.mts"}) {
        SCOPED_TRACE(options);
        encode_source_frames(options);
        read_footage(std::strrchr(options, ' ') + 1);
        // Chroma subsampling causes an error of 2 levels on this pattern, and a wrong matrix or range more than 4.
        expect_test_patterns(kFrameCount, 2.6);
    }
}

TEST_F(Video, ToneMapsHlgAndPqToSrgb) {
    for (const std::string transfer : {"arib-std-b67", "smpte2084"}) {
        SCOPED_TRACE(transfer);
        encode_source_frames("-vf format=gbrp,zscale=tin=iec61966-2-1:pin=bt709:t=" + transfer +
                             ":p=bt2020:m=bt2020nc:r=tv:npl=203 -pix_fmt yuv420p10le a.mov");
        read_footage("a.mov");
        // The encoder applies HLG's gamma to each channel, and the standard to luminance, so only greys agree closely.
        expect_test_patterns(kFrameCount, transfer == "smpte2084" ? 3 : 8);
        EXPECT_NEAR(frames.at(11).image(48, 32).r, 108, 2);
    }
}

TEST_F(Video, AppliesRotationAndSampleAspectRatio) {
    for (const auto& [filter, degrees] :
         {std::pair("transpose=clock", 90), {"hflip,vflip", 180}, {"transpose=cclock", 270}}) {
        encode_source_frames(std::format("-vf {} turned.mp4", filter));
        run_ffmpeg(std::format(
            "-i turned.mp4 -c copy -metadata:s:v rotate={} -metadata location=-33.4567-070.3456/ phone.mov", degrees));
        read_footage("phone.mov");
        expect_test_patterns(kFrameCount);
        EXPECT_EQ(frames.at(0).capture.location.value().longitude_degrees, -70.5);
        EXPECT_EQ(frames.at(0).capture.location.value().latitude_degrees, -33.5);
    }
    encode_source_frames("-vf scale=72:64,setsar=4/3 squeezed.mp4");
    read_footage("squeezed.mp4");
    expect_test_patterns(kFrameCount, 2.5);
}

TEST_F(Video, PreservesVariableFrameRateWhenReadingAndSampling) {
    encode_source_frames("-vf 'setpts=N+20*gte(N\\,6)' -fps_mode vfr -g 4 a.mp4");
    read_footage("a.mp4");
    expect_test_patterns(kFrameCount);
    EXPECT_NEAR(*frames[6].capture.video_seconds - *frames[5].capture.video_seconds, 21 / 25.0, 1e-6);
    const auto samples = media::FrameSource(std::array{scratch / "a.mp4"}, {}).sample_frames(4);
    EXPECT_GE(samples.size(), 3);
    for (const media::Frame& sampled : samples) {
        const auto matching_frame =
            std::ranges::find(frames, sampled.capture.video_seconds,
                              [](const media::Frame& frame) { return frame.capture.video_seconds; });
        ASSERT_NE(matching_frame, frames.end());
        EXPECT_TRUE(matching_frame->image == sampled.image);
    }
}

TEST_F(Video, CountsFramesWithoutAHeaderCount) {
    encode_source_frames("a.h264 -vf 'setpts=N+90*gte(N\\,6)' -fps_mode vfr b.mkv");
    for (const char* name : {"a.h264", "b.mkv"}) {
        const media::FrameSource source(std::array{scratch / name}, {});
        EXPECT_EQ(source.estimate_frame_count(), kFrameCount);
        EXPECT_EQ(source.sample_frames(32).size(), kFrameCount);
    }
}

TEST_F(Video, ConcatenatesVideosWithSpecialCharactersInNames) {
    std::filesystem::create_directory(scratch / "clips");
    encode_source_frames(
        "-frames:v 5 'file:clips/é 100%d [a]:9.mp4' -vf trim=start_frame=5,setpts=PTS-STARTPTS -crf 1 'file:clips/é "
        "100%d [a]:10.mp4'");
    write_image("clips/poster.jpg", make_test_pattern(0));
    read_footage("clips");
    expect_test_patterns(kFrameCount);
    EXPECT_NEAR(*frames[11].capture.video_seconds, 11 / 25.0, 1e-6);
    EXPECT_THAT(skipped_files, testing::ElementsAre(HasSubstr("poster.jpg")));
}

TEST_F(Video, DecodesCompleteFramesOfATruncatedFileAndReportsIt) {
    encode_source_frames("-g 1 a.mkv b.mp4");
    for (const char* name : {"a.mkv", "b.mp4"})
        std::filesystem::resize_file(scratch / name, std::filesystem::file_size(scratch / name) / 2);
    read_footage("a.mkv");
    EXPECT_GE(frames.size(), 4);
    expect_test_patterns(static_cast<int>(frames.size()));
    EXPECT_THAT(skipped_files, testing::ElementsAre(HasSubstr("partially damaged")));
    EXPECT_THAT(test::get_error_message([&] { read_footage("b.mp4"); }), HasSubstr("truncated"));
}

TEST_F(Video, RejectsAHeaderFrameCountAboveTheLimit) {
    encode_source_frames("a.mp4");
    // Raises the sample count in the time-to-sample (stts) box. The sample size table is unchanged.
    Bytes bytes = read_file(scratch / "a.mp4");
    std::ranges::search(bytes, std::string_view("stts")).end()[9] = 2;
    write_file(scratch / "a.mp4", bytes);
    EXPECT_THAT(test::get_error_message([&] { read_footage("a.mp4"); }), HasSubstr("exceed the limit of 100000"));
}

TEST_F(Video, RejectsPlaylists) {
    encode_source_frames("real.mp4");
    write_file(scratch / "list.mp4", "ffconcat version 1.0\nfile real.mp4\n");
    EXPECT_THAT(test::get_error_message([&] { read_footage("list.mp4"); }), HasSubstr("not an image or a video"));
}

TEST_F(Video, WrittenVideoDecodesCorrectlyInFfmpeg) {
    for (const auto& [name, codec] :
         {std::pair("out.mp4", media::VideoCodec::kH264), {"out.mov", media::VideoCodec::kProRes}}) {
        media::VideoWriter writer(scratch / name, test::kTestPatternSize, {.codec = codec, .crf = 4});
        for (int i = 0; i < kFrameCount; i += 2) {
            writer.write_frame(make_test_pattern(i));
            writer.write_frame(
                map_pixels(make_test_pattern(i + 1), [](Rgb8 pixel) { return media::Rgb16(glm::ivec3(pixel) * 257); }));
        }
        EXPECT_FALSE(std::filesystem::exists(scratch / name));
        writer.finish();
        const std::string text = test::read_text(scratch / name);
        EXPECT_LT(text.find("moov"), text.find("mdat"));
        run_ffmpeg(std::format("-i {} -sws_flags accurate_rnd+full_chroma_int -start_number 0 source/%02d.png", name));
        read_footage("source");
        expect_test_patterns(kFrameCount, 2.2);
    }
}

TEST(VideoWriterDeathTest, ReportsAFullDiskAndPreservesTheExistingFile) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto write_past_limit = [] {
        std::string message;
        {
            const test::ScratchDirectory scratch;
            write_file(scratch / "a.mp4", "earlier");
            test::limit_file_size(2048);
            message = test::get_error_message([&] {
                media::VideoWriter writer(scratch / "a.mp4", test::kTestPatternSize, {.crf = 1});
                for (int i = 0; i < 8; ++i) writer.write_frame(make_test_pattern(i));
                writer.finish();
            });
            message += test::read_text(scratch / "a.mp4");
        }
        std::fputs(message.c_str(), stderr);
        std::_Exit(1);
    };
    EXPECT_EXIT(write_past_limit(), testing::ExitedWithCode(1), "a.mp4: cannot write the video.*earlier");
}

TEST(Clip, RoundTripsAndIsIndependentOfThreadCount) {
    std::vector<Image<Rgb8>> images(150);
    for (int i = 0; i < 150; ++i) images[i] = make_test_pattern(i % 25);
    const Bytes stream = media::encode_clip(images, 10);
    run_with_thread_limit(1, [&] { EXPECT_TRUE(media::encode_clip(images, 10) == stream); });
    const auto decoded = media::decode_clip(stream, test::kTestPatternSize, 150);
    for (int i = 0; i < 150; ++i) ASSERT_LT(test::compute_mean_difference(decoded[i], images[i]), 2.2) << i;

    EXPECT_THROW(static_cast<void>(media::decode_clip(stream, test::kTestPatternSize, 149)), Error);
    EXPECT_THROW(static_cast<void>(media::decode_clip(stream, {64, 96}, 150)), Error);
    EXPECT_THROW(static_cast<void>(
                     media::decode_clip(std::span(stream).first(stream.size() - 400), test::kTestPatternSize, 150)),
                 Error);
}

TEST(Clip, PreservesConstantColoursExactly) {
    for (const Rgb8 colour : {Rgb8(0), Rgb8(255), Rgb8(70, 130, 220), Rgb8(250, 140, 40)}) {
        const std::array images{Image<Rgb8>({16, 16}, colour)};
        EXPECT_EQ(media::decode_clip(media::encode_clip(images, 1), {16, 16}, 1)[0](8, 8), colour);
    }
}

}  // namespace
}  // namespace lume
