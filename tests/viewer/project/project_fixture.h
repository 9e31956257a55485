#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "engine/media/metadata/content_hash.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/support/scratch_directory.h"
#include "viewer/project/document.h"

namespace lume::test {

/// The origin of `frame_count` frames of the footage `footage_id`, from frame `first` in steps of `step`.
inline scene::SceneOrigin make_origin(int footage_id, int frame_count, int first = 0, int step = 1) {
    scene::SceneOrigin origin;
    for (int index = 0; index < frame_count; ++index) {
        origin.frame_ids.push_back(media::combine_hashes(footage_id, first + index * step));
        origin.fingerprint = media::combine_hashes(origin.fingerprint, origin.frame_ids.back());
    }
    return origin;
}

/// A scene file of 25 frames in a directory of its own, and an empty state directory.
class DocumentFixture : public testing::Test {
protected:
    DocumentFixture() {
        setenv("XDG_STATE_HOME", (root_directory / "state").c_str(), 1);
        write_scene(scene_path, make_origin(1, BallScene::kFramesPerDay));
    }

    /// `origin` is empty, or has a multiple of 25 frames.
    static void write_scene(const std::filesystem::path& file, const scene::SceneOrigin& origin) {
        const int day_count = std::max(1, static_cast<int>(origin.frame_ids.size()) / BallScene::kFramesPerDay);
        scene::TimelapseScene content = BallScene{.size = {32, 20}, .day_count = day_count}.build_scene();
        content.origin = origin;
        scene::save_scene(content, file);
    }

    static void set_sky_gain(project::Document& document, float gain) {
        document.get_settings().timelapse.sky_gain = gain;
        document.commit_edit();
    }

    /// Opens `file`, autosaves one change and closes it.
    static void write_unsaved_change(const std::filesystem::path& file, float sky_gain) {
        project::Document document(file);
        set_sky_gain(document, sky_gain);
    }

    static float read_sky_gain(const std::filesystem::path& file) {
        return project::Document(file).get_settings().timelapse.sky_gain;
    }

    ScratchDirectory root_directory;
    const std::filesystem::path directory = root_directory / "work";
    const std::filesystem::path scene_path = directory / "day.lume";
    const std::filesystem::path project_path = directory / "day.json";
};

}  // namespace lume::test
