#include <gtest/gtest.h>

#include <chrono>
#include <optional>
#include <string>
#include <thread>

#include "tests/fixtures/card_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "viewer/project/shape_solver.h"

namespace lume::test {
namespace {

class ShapePassTest : public testing::Test {
protected:
    static constexpr glm::vec3 kRed = CardSceneBuilder::kCardColours[0];
    static constexpr glm::vec3 kGreen = CardSceneBuilder::kCardColours[1];
    static constexpr glm::vec3 kBlue = CardSceneBuilder::kCardColours[2];

    Image<Rgb8> render_image(const std::string& assignments = "time.frame=2", std::optional<Size> size = std::nullopt) {
        const render::RenderState state{parse_test_settings("time.frame=2 " + assignments)};
        return renderer_.render_image(state, size.value_or(renderer_.get_image_size(state.settings)));
    }

    void expect_colour(const std::string& assignments, glm::vec3 expected,
                       glm::vec2 uv = CardSceneBuilder::kOverlapUv) {
        EXPECT_LT(glm::distance(sample_mean_colour(render_image(assignments), uv), expected), 3) << assignments;
    }

    TestGpu gpu_;
    scene::Scene scene_ = CardSceneBuilder{.is_stereo = true}.build();
    project::ShapeSolver solver_{scene_};
    render::Renderer renderer_{gpu_.commands, scene_};
};

TEST_F(ShapePassTest, OrderMethodTimeAndArrangementSelectLayer) {
    expect_colour("shape.order=front", kGreen);
    expect_colour("shape.order=back", kBlue);
    expect_colour("shape.order=back", kRed, CardSceneBuilder::kRedOnlyUv);
    expect_colour("shape.turn=0.5", (kGreen + kBlue) / 2.0F);
    expect_colour("shape.method=winner", kGreen);
    expect_colour("shape.method=winner shape.order=back", kBlue);
    expect_colour("shape.method=time", kBlue);
    expect_colour("shape.method=exposure", glm::vec3(113));
    expect_colour("time.frame=0", kRed);
    expect_colour("time.frame=0.5", (kRed + kGreen) / 2.0F);
    expect_colour("layer.1.visible=0", kRed);
    expect_colour("layer.0.visible=0", CardSceneBuilder::kBackgroundColour, CardSceneBuilder::kRedOnlyUv);
    expect_colour("layer.2.push=1.5", kBlue);
    expect_colour("layer.0.visible=0 layer.1.visible=0 layer.2.visible=0", kRed);
}

TEST_F(ShapePassTest, MatchesExposureAndBlendsSeamsWithoutHalo) {
    expect_colour("layer.0.visible=0 layer.1.visible=0", CardSceneBuilder::kBackgroundColour,
                  CardSceneBuilder::kRedOnlyUv);
    // The green card's left edge lies on the red card, between x = 39 and 40.
    const Image<Rgb8> image = render_image();
    EXPECT_EQ(glm::vec3(image(37, 50)), kRed);
    EXPECT_EQ(glm::vec3(image(42, 50)), kGreen);
    EXPECT_GT(image(40, 50).r, 60);
    // Blending with the grey background would raise the blue channel.
    EXPECT_EQ(image(40, 50).b, 40);
}

TEST_F(ShapePassTest, ShadowOutlineTintAndFadeAffectExpectedPixels) {
    const Image<Rgb8> baseline = render_image();
    const Image<Rgb8> shadowed = render_image("shape.shadow=1");
    EXPECT_LT(shadowed(38, 50).r, baseline(38, 50).r - 20);
    EXPECT_EQ(shadowed(43, 50), baseline(43, 50));
    const Image<Rgb8> outlined = render_image("shape.outline=1");
    EXPECT_LT(outlined(40, 50).g, baseline(40, 50).g / 2);
    EXPECT_EQ(outlined(50, 50), baseline(50, 50));
    const Image<Rgb8> tinted = render_image("shape.tint=1");
    EXPECT_GT(tinted(30, 25).b, tinted(30, 25).r);
    EXPECT_GT(tinted(130, 95).r, tinted(130, 95).b);
    EXPECT_EQ(tinted(5, 5), baseline(5, 5));
    expect_colour("shape.fade=1", glm::mix(kRed, glm::vec3(CardSceneBuilder::kBackgroundColour), 0.9F),
                  CardSceneBuilder::kRedOnlyUv);
}

TEST_F(ShapePassTest, RendersLayerIndexDepthAndNormalViews) {
    const Image<Rgb8> depth = render_image("view.layer=depth");
    EXPECT_GT(depth(80, 60).g, depth(30, 25).g);
    EXPECT_GT(depth(30, 25).g, depth(5, 5).g);
    const Image<Rgb8> layers = render_image("view.layer=layers");
    EXPECT_NE(layers(80, 60), layers(30, 25));
    expect_colour("view.layer=normals", {128, 128, 255});
}

TEST_F(ShapePassTest, RendersSideBySideAndAnaglyphStereo) {
    const Image<Rgb8> stereo_pair = render_image("shape.stereo=side-by-side");
    ASSERT_EQ(stereo_pair.size(), Size({320, 120}));
    EXPECT_EQ(stereo_pair(17, 25), CardSceneBuilder::kBackgroundColour);
    EXPECT_GT(stereo_pair(160 + 17, 25).r, 170);
    EXPECT_EQ(render_image("shape.stereo=cross-eyed")(17, 25), stereo_pair(160 + 17, 25));
    const glm::vec3 anaglyph = sample_mean_colour(render_image("shape.stereo=anaglyph"), CardSceneBuilder::kOverlapUv);
    EXPECT_NEAR(anaglyph.r, 96, 3);
    EXPECT_NEAR(anaglyph.g, kGreen.g, 3);
}

TEST_F(ShapePassTest, SelectsSameLayerAtAnySize) {
    for (const Size size : {Size{53, 40}, Size{400, 300}}) {
        EXPECT_LT(glm::distance(
                      sample_mean_colour(render_image("shape.order=back", size), CardSceneBuilder::kOverlapUv), kBlue),
                  3);
    }
    for (const settings::Settings& settings : renderer_.list_shader_variants())
        EXPECT_EQ(renderer_.render_image({settings}, {33, 7}).size(), Size({33, 7}));
}

TEST_F(ShapePassTest, AsynchronousSolutionReplacesDepthOnlySelection) {
    // One disparity outlier, which the Markov random field removes and selection by depth alone does not.
    std::get<scene::ShapeScene>(scene_).views[0].layers[0].disparity(80, 60) = 60000;
    const auto sample_outlier_red = [&] { return render_image("layer.2.push=0.1")(80, 60).r; };
    renderer_.set_solution_provider(solver_.make_async_provider());
    EXPECT_GT(sample_outlier_red(), 60);
    EXPECT_TRUE(solver_.is_busy());
    while (!solver_.poll_result()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_EQ(sample_outlier_red(), 40);
    EXPECT_FALSE(solver_.is_busy());

    renderer_.set_solution_provider(solver_.make_blocking_provider());
    EXPECT_EQ(render_image("layer.2.push=0.2")(80, 60).r, 40);
}

}  // namespace
}  // namespace lume::test
