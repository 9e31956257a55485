#include "engine/scene/scene.h"

#include <gmock/gmock.h>

#include <limits>

#include "engine/scene/container/archive.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

using testing::HasSubstr;

/// Encodes `scene`, with the first occurrence of `old_text` in its manifest replaced by `new_text`.
Bytes encode_with_manifest_edit(const scene::Scene& scene, const std::string& old_text, const std::string& new_text) {
    scene::Archive archive(scene::encode_scene(scene));
    const Bytes& bytes = archive.get_part("manifest.json");
    std::string text(bytes.begin(), bytes.end());
    text.replace(text.find(old_text), old_text.size(), new_text);
    archive.add_part("manifest.json", Bytes(text.begin(), text.end()));
    return archive.to_zip();
}

TEST(SceneFile, RoundTripsFactorsExactly) {
    const scene::TimelapseScene expected = BallScene().build_scene();
    const auto decoded = std::get<scene::TimelapseScene>(scene::decode_scene(scene::encode_scene(expected), "ball"));
    EXPECT_TRUE(decoded.skylight == expected.skylight && decoded.sunlight == expected.sunlight);
    EXPECT_TRUE(decoded.orientation == expected.orientation && decoded.term_weights == expected.term_weights);
    ASSERT_EQ(decoded.shadow_spans.size(), expected.shadow_spans.size());
    EXPECT_TRUE(decoded.shadow_spans.back().intervals == expected.shadow_spans.back().intervals);
    EXPECT_EQ(decoded.lobe, expected.lobe);
    ASSERT_EQ(decoded.frame_count(), expected.frame_count());
    EXPECT_TRUE(decoded.frames.back().sun == expected.frames.back().sun &&
                decoded.frames.back().term_colours == expected.frames.back().term_colours);
}

TEST(SceneFile, RejectsNewerVersionAndOversizedImage) {
    const auto get_decode_error = [](const std::string& old_text, const std::string& new_text) {
        return get_error_message([&] {
            return scene::decode_scene(encode_with_manifest_edit(BallScene().build_scene(), old_text, new_text),
                                       "a.lume");
        });
    };
    EXPECT_THAT(get_decode_error("\"version\": 2", "\"version\": 3"), HasSubstr("install a newer"));
    EXPECT_THAT(get_decode_error("\"width\": ", "\"width\": 9999"),
                HasSubstr("a.lume: damaged scene: invalid image size"));
}

TEST(SceneFile, StoresOneFrameIdPerFrame) {
    scene::TimelapseScene scene = BallScene().build_scene();
    EXPECT_TRUE(
        std::get<scene::TimelapseScene>(scene::decode_scene(scene::encode_scene(scene), "ball")).origin.empty());
    scene.origin = {.fingerprint = 0xFEDCBA9876543210, .frame_ids = {1}};
    EXPECT_THAT(get_error_message([&] { return scene::encode_scene(scene); }), HasSubstr("invalid origin"));
    scene.origin.frame_ids.resize(scene.frames.size(), 7);
    EXPECT_EQ(std::get<scene::TimelapseScene>(scene::decode_scene(scene::encode_scene(scene), "ball")).origin,
              scene.origin);

    const Bytes damaged = encode_with_manifest_edit(scene, "fedcba9876543210", "text");
    EXPECT_THAT(get_error_message([&] { return scene::decode_scene(damaged, "ball"); }), HasSubstr("invalid origin"));
}

TEST(SceneFile, EncodingRejectsNonFiniteCurveValue) {
    scene::TimelapseScene scene = BallScene().build_scene();
    scene.frames[1].sun.g = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(get_error_message([&] { return scene::encode_scene(scene); }), HasSubstr("curves"));
}

}  // namespace
}  // namespace lume::test
