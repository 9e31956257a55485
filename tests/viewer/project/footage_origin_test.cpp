#include "viewer/project/origin/footage_origin.h"

#include <gmock/gmock.h>

#include <format>

#include "engine/media/image/image_io.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

namespace fs = std::filesystem;

/// Writes `count` distinct images, and returns their paths.
std::vector<fs::path> write_frames(const fs::path& directory, std::string_view prefix, int count, int green = 0) {
    std::vector<fs::path> files;
    for (int index = 0; index < count; ++index) {
        write_file(files.emplace_back(directory / std::format("{}{}.png", prefix, index)),
                   media::encode_png(Image<Rgb8>({32, 24}, Rgb8(index, green, 0))));
    }
    return files;
}

scene::SceneOrigin read_footage_origin(const std::vector<fs::path>& inputs, const media::FootageOptions& options = {}) {
    media::FrameSource footage(inputs, options);
    const std::uint64_t fingerprint = project::compute_fingerprint(footage);
    EXPECT_FALSE(footage.read_frames(100).empty());
    scene::SceneOrigin origin = project::compute_origin(footage);
    EXPECT_EQ(origin.fingerprint, fingerprint);
    return origin;
}

TEST(FootageOrigin, DependsOnContentButNotOnNamesOrSize) {
    const ScratchDirectory directory;
    const scene::SceneOrigin origin = read_footage_origin(write_frames(directory / "a", "x", 6));
    EXPECT_EQ(origin.frame_ids.size(), 6);
    write_frames(directory / "b", "y", 6);
    EXPECT_EQ(read_footage_origin({directory / "b"}, {.max_size = 16}), origin);
    EXPECT_NE(read_footage_origin(write_frames(directory / "a", "x", 6, 1)).fingerprint, origin.fingerprint);
}

TEST(FootageOrigin, ASubsetKeepsItsFrameIds) {
    const ScratchDirectory directory;
    const std::vector<fs::path> files = write_frames(directory.path(), "", 6);
    const std::vector<scene::FrameId> ids = read_footage_origin(files).frame_ids;
    EXPECT_THAT(read_footage_origin({files[1], files[3], files[5]}).frame_ids,
                testing::ElementsAre(ids[1], ids[3], ids[5]));
}

TEST(FootageOrigin, StereoFingerprintIsIndependentOfTheSelectedFrames) {
    const ScratchDirectory directory;
    const media::StereoInputs inputs{.left = write_frames(directory / "left", "", 4),
                                     .right = write_frames(directory / "right", "", 4, 1)};
    const scene::SceneOrigin first = project::compute_origin(inputs, {.sources = {{0}, {2}}});
    const scene::SceneOrigin second = project::compute_origin(inputs, {.sources = {{2}, {3}}});
    EXPECT_EQ(first.fingerprint, second.fingerprint);
    EXPECT_EQ(first.frame_ids[1], second.frame_ids[0]);
    EXPECT_NE(first.frame_ids[0], second.frame_ids[0]);
    write_frames(directory / "right", "", 4, 2);
    EXPECT_NE(project::compute_fingerprint(inputs), first.fingerprint);
}

TEST(FootageOrigin, IsReadFromASceneFileAndIsEmptyForOtherFiles) {
    const ScratchDirectory directory;
    scene::TimelapseScene scene = BallScene{.size = {32, 20}}.build_scene();
    scene::save_scene(scene, directory / "without.lume");
    scene.origin = {5, std::vector<scene::FrameId>(scene.frames.size(), 9)};
    scene::save_scene(scene, directory / "with.lume");
    write_file(directory / "text.lume", std::string_view("text"));
    EXPECT_EQ(project::read_origin(directory / "with.lume"), scene.origin);
    EXPECT_TRUE(project::is_scene_of_footage(directory / "with.lume", 5));
    EXPECT_FALSE(project::is_scene_of_footage(directory / "with.lume", 6));
    for (const char* name : {"without.lume", "text.lume", "missing.lume", "."})
        EXPECT_FALSE(project::is_scene_of_footage(directory / name, 0)) << name;
}

}  // namespace
}  // namespace lume::test
