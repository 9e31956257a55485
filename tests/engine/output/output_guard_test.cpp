#include "engine/output/output_guard.h"

#include <gmock/gmock.h>

#include <format>

#include "engine/core/text.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/output_marker.h"
#include "engine/media/sequence/frame_source.h"
#include "engine/media/video/video_writer.h"
#include "engine/scene/container/archive.h"
#include "tests/support/scratch_directory.h"
#include "tests/support/shell.h"

namespace lume::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class OutputGuardTest : public testing::Test {
protected:
    [[nodiscard]] std::string get_guard_error(const std::string& name, output::OutputKind kind,
                                              const output::OutputGuard& guard = {}) const {
        return get_error_message([&] { guard.check_output(scratch / name, kind); });
    }

    [[nodiscard]] int run_shell(const std::string& command) const { return run_shell_command(scratch.path(), command); }

    ScratchDirectory scratch;
    Image<Rgb8> image{{32, 16}, Rgb8(200, 90, 10)};
};

TEST_F(OutputGuardTest, RejectsUnmarkedFileUnlessForced) {
    write_file(scratch / "file", media::encode_png(image));
    std::filesystem::create_symlink("file", scratch / "link");
    for (const output::OutputKind kind : {output::OutputKind::kScene, output::OutputKind::kImage,
                                          output::OutputKind::kVideo, output::OutputKind::kReport}) {
        for (const std::string name : {"file", "link", "missing/../file", "missing/../link"}) {
            EXPECT_THAT(get_guard_error(name, kind), AllOf(HasSubstr(name + ": exists"), HasSubstr("--force")));
            EXPECT_EQ(get_guard_error(name, kind, {.force = true}), "");
            EXPECT_THAT(get_guard_error(name, kind, {.force = true, .inputs = {scratch / "file"}}),
                        HasSubstr("is an input"));
        }
        EXPECT_EQ(get_guard_error("new", kind), "");
    }
}

TEST_F(OutputGuardTest, MarkedImageDecodesUnchangedAndIsReplaceableOnlyByImage) {
    for (const auto& [content, format] : {std::pair(media::encode_png(image), media::MarkerFormat::kPng),
                                          std::pair(media::encode_jpeg(image, 95), media::MarkerFormat::kJpeg)}) {
        write_file(scratch / "image", media::insert_output_marker(content, format));
        EXPECT_EQ(media::read_image(scratch / "image"), media::decode_image(content));
        EXPECT_EQ(get_guard_error("image", output::OutputKind::kImage), "");
        EXPECT_NE(get_guard_error("image", output::OutputKind::kReport), "");
        const output::OutputGuard guard{
            .footage_checksums = {media::read_output_marker(scratch / "image").value().checksum}};
        EXPECT_THAT(get_guard_error("image", output::OutputKind::kImage, guard), HasSubstr("is footage"));
    }
}

TEST_F(OutputGuardTest, AnyEditInvalidatesMarker) {
    const std::string page = "<!DOCTYPE html><meta charset=\"utf-8\">" + std::string(200'000, 'a');
    Bytes marked = media::insert_output_marker(as_byte_span(page), media::MarkerFormat::kHtml);
    write_file(scratch / "report", marked);
    EXPECT_EQ(get_guard_error("report", output::OutputKind::kReport), "");
    for (std::size_t offset = 0; offset < marked.size(); offset += 19'997) {
        Bytes edited = marked;
        edited[offset] ^= 1;
        write_file(scratch / "report", edited);
        EXPECT_NE(get_guard_error("report", output::OutputKind::kReport), "") << offset;
    }
    marked.push_back('a');
    write_file(scratch / "report", marked);
    EXPECT_NE(get_guard_error("report", output::OutputKind::kReport), "");
}

TEST_F(OutputGuardTest, VideoIsReplaceableUnlessRemuxed) {
    for (const std::string name : {"a.mp4", "a.m4v", "a.mov", "a.mkv"}) {
        media::VideoWriter writer(scratch / name, image.size(),
                                  {name == "a.mov" ? media::VideoCodec::kProRes : media::VideoCodec::kH264});
        for (int i = 0; i < 3; ++i) writer.write_frame(image);
        writer.finish();
        EXPECT_EQ(get_guard_error(name, output::OutputKind::kVideo), "");

        media::FrameSource source(std::array{scratch / name}, {});
        EXPECT_EQ(source.read_frames(10).size(), 3) << name;
        EXPECT_TRUE(source.get_skipped_files().empty()) << name;
        ASSERT_EQ(run_shell(std::format("ffmpeg -v warning -i {0} -c copy copy-{0} 2>log", name)), 0);
        EXPECT_EQ(read_text(scratch / "log"), "") << name;
        EXPECT_NE(get_guard_error("copy-" + name, output::OutputKind::kVideo), "");
    }
}

TEST_F(OutputGuardTest, ZipArchiveIsSceneOnlyWithSceneManifest) {
    const auto write_archive = [&](std::string_view manifest) {
        scene::Archive archive;
        archive.add_part("manifest.json", Bytes(manifest.begin(), manifest.end()));
        write_file(scratch / "archive", archive.to_zip());
    };
    write_archive(R"({"version": 1, "kind": "shapetime"})");
    EXPECT_EQ(get_guard_error("archive", output::OutputKind::kScene), "");
    for (const char* manifest : {R"({"version": 1, "kind": "extension"})", "[]", "text"}) {
        write_archive(manifest);
        EXPECT_NE(get_guard_error("archive", output::OutputKind::kScene), "") << manifest;
    }
}

}  // namespace
}  // namespace lume::test
