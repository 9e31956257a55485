#include <algorithm>
#include <memory>
#include <random>
#include <string>

#include "tests/engine/render/ball_render_fixture.h"

namespace lume::test {
namespace {

using EditRenderingTest = BallRenderTest;

TEST_F(EditRenderingTest, DecalIsLitByTheSceneIllumination) {
    render::Edit decal = make_point_stroke(render::EditLayer::kSurface);
    decal.tool = render::EditTool::kDecal;
    Image<Rgba8> image({16, 16}, {0, 255, 0, 255});
    for (int y = 0; y < 4; ++y) std::ranges::fill(image.row(y), Rgba8(255, 0, 0, 0));
    decal.decal_image = std::make_shared<const Image<Rgba8>>(image);
    const glm::vec3 sunlit = render_and_sample(kLeftWallUv, "time.frame=12", {decal});
    const glm::vec3 shadowed = render_and_sample(kLeftWallUv, "time.frame=3", {decal});
    EXPECT_GT(sunlit.g, 1.5F * shadowed.g);
    EXPECT_GT(shadowed.g, 80);
    EXPECT_LT(sunlit.r, 5);
    EXPECT_EQ(render_and_sample(kLeftWallUv - glm::vec2(0, 0.08F), "", {decal}),
              render_and_sample(kLeftWallUv - glm::vec2(0, 0.08F), ""))
        << "transparent decal pixels must not change the image";
    decal.layer = render::EditLayer::kSunlight;
    EXPECT_EQ(render_and_sample(kLeftWallUv, "time.frame=3", {decal}), render_and_sample(kLeftWallUv, "time.frame=3"));
}

TEST_F(EditRenderingTest, BrushModifiesVisibilityShiftAndGloss) {
    EXPECT_EQ(render_and_sample(kLeftWallUv, "time.frame=3", {make_point_stroke(render::EditLayer::kLit)}),
              render_and_sample(kLeftWallUv, "time.frame=3 shadow.strength=0"));
    EXPECT_EQ(render_and_sample(kLeftWallUv, "time.frame=12", {make_point_stroke(render::EditLayer::kShade)}),
              render_and_sample(kLeftWallUv, "time.frame=12 sun.gain=0"));
    const auto measure_emboss_change = [&](const std::string& assignments) {
        return render_and_sample(kLeftWallUv, assignments, {make_point_stroke(render::EditLayer::kShift)}).r -
               render_and_sample(kLeftWallUv, assignments).r;
    };
    EXPECT_LT(measure_emboss_change("time.frame=3 shadow.strength=0"), -10);
    EXPECT_GT(measure_emboss_change("time.frame=21 shadow.strength=0"), 10);
    const std::string gloss_prefix = "time.frame=12 view.exposure=-2 gloss.width=60 gloss.region=painted gloss.amount=";
    EXPECT_GT(render_and_sample(kLeftWallUv, gloss_prefix + "3", {make_point_stroke(render::EditLayer::kGloss)}).r,
              render_and_sample(kLeftWallUv, gloss_prefix + "0").r + 10);
    EXPECT_EQ(render_and_sample(kRightWallUv, gloss_prefix + "3", {make_point_stroke(render::EditLayer::kGloss)}),
              render_and_sample(kRightWallUv, gloss_prefix + "0"));
}

TEST_F(EditRenderingTest, EraserRestoresEveryLayer) {
    const std::string assignments =
        "time.frame=5 gloss.amount=2 gloss.region=painted slice.amount=0.5 slice.shape=painted";
    for (int layer = 0; layer <= static_cast<int>(render::EditLayer::kTime); ++layer) {
        const render::Edit brush = make_point_stroke(static_cast<render::EditLayer>(layer),
                                                     {0.125F + 0.1F * static_cast<float>(layer % 2), 0.6F});
        const render::Edit eraser{
            .tool = render::EditTool::kEraser, .layer = brush.layer, .points = brush.points, .radius = 0.3F};
        EXPECT_EQ(render_image(assignments, {brush, eraser}), render_image(assignments)) << "layer " << layer;
    }
}

TEST_F(EditRenderingTest, IncrementalUpdateMatchesFullUpdate) {
    std::mt19937 generator(3);
    const auto draw_coordinate = [&] { return static_cast<float>(generator() % 1200) / 1000 - 0.1F; };
    render::RenderState state{{.time = {.frame = 7}}};
    for (int step = 0; step < 60; ++step) {
        if (step % 4 == 0)
            state.edits.push_back(std::make_shared<const render::Edit>(make_point_stroke(
                static_cast<render::EditLayer>(generator() % 6), {draw_coordinate(), draw_coordinate()})));
        render::Edit extended = *state.edits.back();
        extended.tool = step / 4 % 3 == 0 ? render::EditTool::kArea : render::EditTool::kBrush;
        extended.colour_selectivity = step / 4 % 3 == 1 ? 0.5F : 0;
        extended.points.emplace_back(draw_coordinate(), draw_coordinate());
        state.edits.back() = std::make_shared<const render::Edit>(extended);
        if (step % 12 == 11) state.edits.erase(state.edits.begin());
        static_cast<void>(renderer.render_image(state, {110, 66}));
    }
    EXPECT_EQ(renderer.render_image(state, {110, 66}), gpu.render_image(scene, state, Size{110, 66}));
}

TEST_F(EditRenderingTest, PolygonIsFilledToItsEdges) {
    const render::Edit triangle{.tool = render::EditTool::kArea,
                                .layer = render::EditLayer::kShade,
                                .points = {{0.65F, 0.3F}, {0.98F, 0.3F}, {0.98F, 0.95F}},
                                .hardness = 1};
    const Image<Rgb8> visibility = render_image("time.frame=3 view.layer=shadow", {triangle});
    EXPECT_EQ(sample_mean_colour(visibility, {0.9F, 0.7F}).g, 0);
    EXPECT_EQ(sample_mean_colour(visibility, {0.8F, 0.7F}).g, 255);
    EXPECT_EQ(sample_mean_colour(visibility, {0.9F, 0.27F}).g, 255);
}

TEST_F(EditRenderingTest, SelectiveBrushCoversOnlyTheSurfaceUnderItsFirstPoint) {
    const render::Edit brush{.layer = render::EditLayer::kShade,
                             .points = {BallScene::kBallCentre},
                             .radius = 1,
                             .colour_selectivity = 0.9F};
    const Image<Rgb8> visibility = render_image("time.frame=0 view.layer=shadow", {brush});
    EXPECT_EQ(sample_mean_colour(visibility, {0.65F, 0.62F}).g, 0);
    EXPECT_EQ(sample_mean_colour(visibility, {0.725F, 0.625F}).g, 255);
}

TEST_F(EditRenderingTest, ShearedDecalWithReliefModifiesBothImagesAndTheShiftMap) {
    render::Edit decal = make_point_stroke(render::EditLayer::kSurface);
    decal.tool = render::EditTool::kDecal;
    decal.decal_image = std::make_shared<const Image<Rgba8>>(Size{16, 16}, Rgba8(20, 30, 60, 255));
    decal.relief = -0.6F;
    decal.slant = 0.8F;
    for (const char* assignment : {"view.layer=skylight", "view.layer=sunlight", "view.layer=shift"}) {
        const auto is_changed = [&](glm::vec2 offset) {
            return glm::distance(render_and_sample(kLeftWallUv + offset, assignment, {decal}),
                                 render_and_sample(kLeftWallUv + offset, assignment)) > 20;
        };
        EXPECT_TRUE(is_changed({0.04F, -0.11F})) << assignment;
        EXPECT_FALSE(is_changed({-0.04F, -0.11F})) << assignment;
    }
}

TEST_F(EditRenderingTest, HighlightIsLessSaturatedThanTheSurface) {
    render::Edit red_brush = make_point_stroke(render::EditLayer::kSurface);
    red_brush.colour = {0.6F, 0.1F, 0.1F};
    const std::string assignments = "time.frame=12 view.exposure=-1 gloss.width=60 gloss.amount=";
    const glm::vec3 matte = render_and_sample(kLeftWallUv, assignments + "0", {red_brush});
    const glm::vec3 glossy = render_and_sample(kLeftWallUv, assignments + "2", {red_brush});
    EXPECT_GT(glossy.r, matte.r);
    EXPECT_GT(glossy.b / glossy.r, 3 * matte.b / matte.r);
}

}  // namespace
}  // namespace lume::test
