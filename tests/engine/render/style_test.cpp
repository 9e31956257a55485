#include <algorithm>
#include <cstdint>
#include <format>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "engine/settings/styles.h"
#include "tests/engine/render/ball_render_fixture.h"
#include "tests/fixtures/card_scene.h"

namespace lume::test {
namespace {

TEST_F(BallRenderTest, ExaggeratedShadingAmplifiesSmallBump) {
    render::Edit bump = make_point_stroke(render::EditLayer::kShift);
    bump.radius = 0.02F;
    bump.value = 0.6F;
    // Scale sizes are fractions of the image height, so resolving the finer ones needs a larger image.
    const scene::Scene large_scene = BallScene{.size = {480, 288}, .has_extra_terms = false}.build_scene();
    const auto measure_bump_contrast = [&](const std::string& assignments) {
        return compute_max_difference(gpu.render_image(large_scene, {parse_test_settings(assignments),
                                                                     {std::make_shared<const render::Edit>(bump)}}),
                                      gpu.render_image(large_scene, {parse_test_settings(assignments)}));
    };
    const std::string relief =
        "time.frame=12 style.name=exaggerated exaggerated.colour=0 exaggerated.follow=0 exaggerated.calm=0 "
        "exaggerated.direction=90";
    EXPECT_GT(measure_bump_contrast(relief), 3 * measure_bump_contrast("time.frame=12"));
    EXPECT_GT(measure_bump_contrast(relief), measure_bump_contrast(relief + " exaggerated.contrast=2"));
    const Image<Rgb8> lit_from_right = render_image(relief + " shadow.strength=0");
    EXPECT_GT(sample_mean_colour(lit_from_right, {0.67F, 0.62F}).g,
              sample_mean_colour(lit_from_right, {0.33F, 0.62F}).g + 30);
    const Image<Rgb8> untextured = gpu.render_image(
        BallScene{.size = {480, 288}, .square_size_pixels = 480, .has_extra_terms = false}.build_scene(),
        {parse_test_settings(relief + " shadow.strength=0")});
    EXPECT_NEAR(sample_mean_colour(untextured, {0.1F, 0.275F}).g, sample_mean_colour(untextured, {0.1F, 0.7F}).g, 2)
        << "no halo under the skyline";
    for (const char* assignment : {" exaggerated.scales=2", " exaggerated.balance=-2"})
        EXPECT_GT(compute_max_difference(render_image(relief + assignment), render_image(relief)), 10);
}

TEST_F(BallRenderTest, OutlinesAndStrokesAreFixedOverTime) {
    const std::string ink = "style.name=ink ink.wash=0 ink.blacks=0 time.frame=";
    EXPECT_EQ(render_image(ink + "3"), render_image(ink + "15"));
    // With less light, strokes widen about the same centre lines, so no pixel becomes brighter.
    const std::string hatching = "style.name=hatching hatching.density=30 time.frame=12 sun.gain=";
    const Image<Rgb8> bright = render_image(hatching + "1", {}, Size{480, 288});
    const Image<Rgb8> dark = render_image(hatching + "0.2", {}, Size{480, 288});
    EXPECT_GT(compute_mean_difference(bright, dark), 5);
    EXPECT_TRUE(std::ranges::equal(bright.pixels(), dark.pixels(), [](Rgb8 a, Rgb8 b) { return b.g <= a.g + 1; }));
}

TEST_F(BallRenderTest, CoolToWarmFollowsSunDirection) {
    const auto measure_warmth = [&](int frame, float x) {
        const glm::vec3 colour =
            render_and_sample({x, 0.62F}, std::format("style.name=coolwarm shadow.strength=0 time.frame={}", frame));
        return colour.r - colour.b;
    };
    EXPECT_GT(measure_warmth(0, 0.62F), measure_warmth(0, 0.38F) + 40);
    EXPECT_GT(measure_warmth(24, 0.38F), measure_warmth(24, 0.62F) + 40);
}

TEST_F(BallRenderTest, EveryStyleIsTemporallyStableAndRendersBothSceneKinds) {
    const scene::Scene cards = CardSceneBuilder().build();
    render::Renderer shape_renderer(gpu.commands, cards);
    for (int style = 1; style < std::ssize(settings::get_styles()); ++style) {
        SCOPED_TRACE(settings::get_styles()[style].name);
        const std::string assignments = std::format("style.name={} time.frame=", settings::get_styles()[style].name);
        EXPECT_GT(compute_mean_difference(render_image(assignments + "6"), render_image("time.frame=6")), 3);
        EXPECT_LT(compute_mean_difference(render_image(assignments + "6"), render_image(assignments + "6.02")), 0.5);
        const Image<Rgb8> styled =
            shape_renderer.render_image({{.time = {.frame = 2}, .style = {.index = style}}}, CardSceneBuilder::kSize);
        EXPECT_GT(compute_mean_difference(
                      styled, shape_renderer.render_image({{.time = {.frame = 2}}}, CardSceneBuilder::kSize)),
                  1);
        EXPECT_GT(compute_max_difference(
                      styled, shape_renderer.render_image({{.time = {.frame = 0}, .style = {.index = style}}},
                                                          CardSceneBuilder::kSize)),
                  30);
    }
}

TEST_F(BallRenderTest, UnobservableShiftsDoNotAffectRelief) {
    scene::TimelapseScene uniform_shifts =
        BallScene{.size = {320, 192}, .square_size_pixels = 320, .has_extra_terms = false}.build_scene();
    uniform_shifts.has_measured_normals = false;
    for (int y = 0; y < 192; ++y)
        std::fill_n(uniform_shifts.shadow_spans[0].intervals.row(y).begin(), 80, scene::kNeverSunlit);
    scene::TimelapseScene random_shifts = uniform_shifts;
    std::mt19937 random(1);
    for (int i = 0; i < 80 * 192; ++i)
        random_shifts.orientation(i % 80, i / 80).x = static_cast<std::uint16_t>(random());
    const render::RenderState state{
        parse_test_settings("style.name=exaggerated exaggerated.colour=0 exaggerated.follow=0")};
    const Image<Rgb8> relief = gpu.render_image(uniform_shifts, state);
    EXPECT_LT(compute_mean_difference(relief, gpu.render_image(random_shifts, state)), 0.5);
    EXPECT_GT(std::abs(sample_mean_colour(relief, {0.37F, 0.62F}).g - sample_mean_colour(relief, {0.63F, 0.62F}).g), 15)
        << "the ball";
}

TEST_F(BallRenderTest, DraftReportsApproximationUntilPlanesAreComplete) {
    const Size size = renderer.get_image_size({});
    const gpu::Texture target = gpu.commands.create_texture(size, render::kOutputFormat);
    render::RenderState state{parse_test_settings("style.name=ink")};
    EXPECT_TRUE(renderer.draw(state, target, {.draft = true}));
    state.edits.push_back(std::make_shared<const render::Edit>(make_point_stroke(render::EditLayer::kSurface)));
    // A hardware device never uses stale planes.
    EXPECT_EQ(renderer.draw(state, target, {.draft = true}), !gpu.device.is_software());
    int pass_count = 0;
    for (; renderer.record_next_style_pass(state, size); ++pass_count) gpu.commands.submit_and_wait();
    EXPECT_EQ(pass_count > 10, gpu.device.is_software());
    EXPECT_TRUE(renderer.draw(state, target, {.draft = true}));
    EXPECT_EQ(render::read_back_image(gpu.commands, target), gpu.render_image(scene, state));
}

TEST_F(BallRenderTest, StylePlanesStayCachedForEveryShapeTimeFrame) {
    const scene::Scene cards = CardSceneBuilder().build();
    render::Renderer shape_renderer(gpu.commands, cards);
    const std::vector<settings::Settings> prefetch_settings =
        shape_renderer.list_prefetch_settings(parse_test_settings("style.name=toon"));
    for (const settings::Settings& settings : prefetch_settings)
        static_cast<void>(shape_renderer.render_image({settings}, CardSceneBuilder::kSize));
    for (const double frame : {1.8, 0.2, 1.1})
        EXPECT_FALSE(shape_renderer.record_next_style_pass(
            {{.time = {.frame = frame}, .style = {.index = prefetch_settings[0].style.index}}},
            CardSceneBuilder::kSize))
            << frame;
}

}  // namespace
}  // namespace lume::test
