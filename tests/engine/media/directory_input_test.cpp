#include <format>

#include "engine/media/image/orientation.h"
#include "tests/engine/media/fixtures.h"

namespace lume {
namespace {

using test::kSolsticeNoonUnixSeconds;
using test::make_test_pattern;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class DirectoryInput : public test::FootageTest {
protected:
    void write_frames(int count, const std::string& directory = "") const {
        for (int i = 0; i < count; ++i)
            write_image(directory + get_frame_name(i), make_test_pattern(i),
                        {.clock_seconds = kSolsticeNoonUnixSeconds + 60 * i});
    }
    static std::string get_frame_name(int i) { return std::format("IMG_{:04}.JPG", i); }
};

TEST_F(DirectoryInput, ReportsAReasonForEverySkippedFile) {
    write_frames(12);
    Bytes complete_jpeg = media::encode_jpeg(make_test_pattern(20), 97);
    write_file(scratch / "IMG_0003b.JPG", std::span(complete_jpeg).first(complete_jpeg.size() / 2));
    write_file(scratch / "IMG_0004b.JPG", "");
    write_file(scratch / "IMG_0005b.JPG", "<html>503</html>");
    write_file(scratch / "IMG_0006.HEIC", std::string_view("\0\0\0\x18"
                                                           "ftypheic",
                                                           12));
    write_file(scratch / "._IMG_0001.JPG", complete_jpeg);
    write_file(scratch / "IMG_0001.xmp", "<x/>");
    write_file(scratch / "made.mp4", "");
    std::filesystem::copy(scratch / get_frame_name(7), scratch / "Copy of IMG_0007.JPG");
    write_image("IMG_0008.png", make_test_pattern(8));
    write_image("mask.png", make_test_pattern(21));
    write_image("edits/IMG_0001.JPG", make_test_pattern(22));
    read_footage();
    expect_test_patterns(12);
    EXPECT_THAT(skipped_files, UnorderedElementsAre(
                                   "IMG_0003b.JPG: damaged JPEG (truncated)", "IMG_0004b.JPG: damaged (an empty file)",
                                   HasSubstr("IMG_0005b.JPG: not a JPEG"), HasSubstr("IMG_0006.HEIC: unsupported HEIC"),
                                   "._IMG_0001.JPG: hidden", "IMG_0001.xmp: a sidecar file",
                                   HasSubstr("made.mp4: a video"), "Copy of IMG_0007.JPG: a duplicate of IMG_0007.JPG",
                                   "IMG_0008.png: another version of IMG_0008.JPG", HasSubstr("mask.png: not numbered"),
                                   HasSubstr("edits/: a subdirectory")));
    EXPECT_EQ(frames[11].capture.clock_seconds, kSolsticeNoonUnixSeconds + 660);
}

TEST_F(DirectoryInput, SkipsThumbnailsThatOutnumberTheFrames) {
    write_frames(6, "full/");
    write_frames(6, "second copy/");
    for (int i = 0; i < 6; ++i) {
        write_image("small/" + get_frame_name(i), make_test_pattern(i, {48, 32}));
        write_image(std::format("full/IMG_{:04}_t.JPG", i), make_test_pattern(i, {48, 32}));
    }
    read_footage();
    expect_test_patterns(6);
    EXPECT_EQ(skipped_files.size(), 18);
}

TEST_F(DirectoryInput, KeepsDistinctFramesOfASmallerSize) {
    for (int i = 0; i < 12; ++i) {
        write_image(std::format("{}/shot.{:03}", i < 7 ? "morning" : "afternoon", i),
                    make_test_pattern(i, i < 7 ? test::kTestPatternSize : Size{288, 192}),
                    {.clock_seconds = kSolsticeNoonUnixSeconds + 60 * i});
    }
    read_footage();
    expect_test_patterns(12);
}

TEST_F(DirectoryInput, SkipsAZeroPaddedTruncatedJpeg) {
    write_frames(6);
    Bytes bytes = read_file(scratch / get_frame_name(5));
    bytes.resize(bytes.size() / 2);
    bytes.resize(1 << 16);
    write_file(scratch / get_frame_name(5), bytes);
    read_footage();
    expect_test_patterns(5);
    EXPECT_EQ(media::FrameSource(std::array{scratch.path()}, {}).estimate_frame_count(), 5);
    EXPECT_THAT(skipped_files, UnorderedElementsAre(HasSubstr("truncated")));
}

TEST_F(DirectoryInput, ReadsNestedDirectoriesWithSpecialCharacters) {
    const std::string root_directory = "Città 100% [été] 日 %04d";
    for (int i = 0; i < 10; ++i)
        write_image(std::format("{}/DCIM/{}CANON/IMG_{:04}.JPG", root_directory, 100 + i / 6, i % 6),
                    make_test_pattern(i));
    write_image(root_directory + "/poster 1.jpg", make_test_pattern(20));
    std::filesystem::create_directory_symlink(scratch / root_directory, scratch / root_directory / "DCIM/loop");
    read_footage(root_directory);
    expect_test_patterns(10);
    EXPECT_EQ(order_description, "file name");
    EXPECT_EQ(skipped_files.size(), 2);
}

TEST_F(DirectoryInput, DetectsFormatsBySignatureAndAcceptsAMissingEndMarker) {
    write_frames(6);
    write_file(scratch / get_frame_name(2), media::encode_png(make_test_pattern(2)));
    const Bytes complete_jpeg = read_file(scratch / get_frame_name(3));
    write_file(scratch / get_frame_name(3), std::span(complete_jpeg).first(complete_jpeg.size() - 2));
    read_footage();
    expect_test_patterns(6);
}

TEST_F(DirectoryInput, AppliesOrientationAndOverridesWrongTags) {
    for (int i = 0; i < 12; ++i)
        write_image(get_frame_name(i), media::apply_orientation(make_test_pattern(i), 8),
                    {.orientation = i == 0   ? 1
                                    : i == 5 ? 8
                                             : 6});
    // These two have rotated pixels, as an editor would save them.
    write_image(get_frame_name(7), make_test_pattern(7));
    write_image(get_frame_name(9), media::apply_orientation(make_test_pattern(9), 6), {.orientation = 3});
    read_footage();
    expect_test_patterns(12);
}

TEST_F(DirectoryInput, ConvertsOutliersToTheMostFrequentSize) {
    write_frames(14);
    for (const int i : {0, 1, 2}) write_image(get_frame_name(i), make_test_pattern(i, {384, 256}));
    write_image(get_frame_name(3), make_test_pattern(3, {60, 40}));
    write_image(get_frame_name(4), make_test_pattern(4, {128, 64}));
    // The same view, padded above and below.
    Image<Rgb8> taller({96, 96}, Rgb8(90));
    std::ranges::copy(make_test_pattern(5).pixels(), taller.row(16).begin());
    write_image(get_frame_name(5), taller);
    write_image(get_frame_name(14), Image<Rgb8>({200, 40}, Rgb8(128)));
    write_image(get_frame_name(15), make_test_pattern(15, {12, 8}));
    read_footage();
    expect_test_patterns(14, 3);
    EXPECT_THAT(skipped_files, UnorderedElementsAre(HasSubstr("not the same view"), HasSubstr("far smaller")));
}

TEST_F(DirectoryInput, DownscalesToMaxSizeAndSamplesWithoutAdvancing) {
    for (int i = 0; i < 12; ++i) write_image(get_frame_name(i), make_test_pattern(i, {480, 320}));
    read_footage("", {.max_size = 96});
    expect_test_patterns(12);
    media::FrameSource source(std::array{scratch.path()}, {});
    EXPECT_EQ(source.sample_frames(3).at(1).capture.name, get_frame_name(6));
    EXPECT_EQ(source.read_frames(1).at(0).capture.name, get_frame_name(0));
    read_footage(get_frame_name(4));
    EXPECT_EQ(frames.size(), 1);
}

TEST(SkippedFiles, DamageDependsOnTheReasonAndNotOnTheMessage) {
    EXPECT_TRUE(
        media::make_skipped_file("a.jpg", media::DecodeError(media::SkipReason::kTruncated, "JPEG")).is_damaged());
    EXPECT_FALSE(media::make_skipped_file("a.jpg", media::DecodeError(media::SkipReason::kTooLarge)).is_damaged());
    EXPECT_FALSE(media::make_skipped_file("a.jpg", Error("damaged installation")).is_damaged());
}

TEST(SkippedFiles, AreListedIndividuallyExceptLargeUndamagedGroups) {
    std::vector<media::SkippedFile> files{{"a.jpg", media::SkipReason::kHidden}};
    for (int i = 1; i <= 30; ++i) {
        files.push_back({std::format("{}.xmp", i), media::SkipReason::kSidecar});
        files.push_back({std::format("{}.jpg", i), media::SkipReason::kCorrupt, "JPEG"});
    }
    const auto lines = media::format_skipped_files(files);
    ASSERT_EQ(lines.size(), 32);
    EXPECT_EQ(lines[0], "Skipped a.jpg: hidden");
    EXPECT_EQ(lines[1], "Skipped 30 files, from 1.xmp to 30.xmp: a sidecar file");
}

TEST_F(DirectoryInput, ErrorMessagesStateTheCause) {
    const auto get_read_error = [&](const std::string& input) {
        return test::get_error_message([&] { read_footage(input); });
    };
    EXPECT_THAT(get_read_error("missing"), HasSubstr("missing: cannot read: No such file"));
    EXPECT_THAT(get_read_error(""), HasSubstr("is empty"));
    Bytes oversized_jpeg = media::encode_jpeg(make_test_pattern(0), 90);
    const auto frame_marker = std::ranges::search(oversized_jpeg, Bytes{0xFF, 0xC0}).begin();
    std::fill_n(frame_marker + 5, 4, 0xF0);
    write_file(scratch / "huge/1.jpg", oversized_jpeg);
    EXPECT_THAT(get_read_error("huge"), HasSubstr("1.jpg: too large: 61680x61680 exceeds the limit"));
    write_file(scratch / "notes.bin", "some text");
    EXPECT_THAT(get_read_error("notes.bin"), HasSubstr("notes.bin: not an image or a video"));
}

}  // namespace
}  // namespace lume
