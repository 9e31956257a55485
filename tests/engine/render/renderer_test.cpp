#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "engine/media/image/image_io.h"
#include "engine/scene/timelapse/sampling.h"
#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

/// `get_colour(x, y)` returns an sRGB-encoded colour from 0 to 1.
template <typename Function>
Image<Rgb8> generate_image(Size size, Function get_colour) {
    Image<Rgb8> image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) image(x, y) = glm::vec3(get_colour(x, y)) * 255.0F + 0.5F;
    }
    return image;
}

TEST(Renderer, MatchesCpuModel) {
    TestGpu gpu;
    const scene::TimelapseScene scene = BallScene{.day_count = 3}.build_scene();
    const scene::Scene scene_variant = scene;
    render::Renderer renderer(gpu.commands, scene_variant);
    for (const double frame : {0.0, 60.25, 9.5, 24.0, 31.7, 74.0}) {
        const scene::TimelapseEvaluator moment(scene, frame);
        const Image<Rgb8> image =
            renderer.render_image({{.time = {.frame = frame}, .view = {.as_shot = true}}}, scene.size());
        const Image<Rgb8> expected =
            generate_image(scene.size(), [&](int x, int y) { return moment.compute_as_shot_colour(x, y); });
        EXPECT_LE(compute_max_difference(image, expected), 2) << frame;
        EXPECT_LT(compute_mean_difference(image, expected), 0.4) << frame;
        EXPECT_LE(compute_max_difference(
                      renderer.render_image(
                          {{.time = {.frame = frame}, .view = {.layer = settings::ViewLayer::kShadow}}}, scene.size()),
                      generate_image(scene.size(), [&](int x, int y) { return moment.compute_visibility(x, y); })),
                  1);
    }
}

TEST(Renderer, GainsAndShadowStrengthMatchCpuModel) {
    TestGpu gpu;
    const scene::TimelapseScene scene = BallScene().build_scene();
    const scene::TimelapseEvaluator moment(scene, 7, glm::vec3(0.5F), glm::vec3(2));
    const shared::ColourGrade grade = render::make_colour_grade({});
    EXPECT_LE(
        compute_max_difference(
            gpu.render_image(scene, {parse_test_settings("time.frame=7 sky.gain=0.5 sun.gain=2 shadow.strength=0")}),
            generate_image(
                scene.size(),
                [&](int x, int y) { return shared::apply_tone_map(moment.compute_colour(x, y, 1), grade); })),
        2);
}

TEST(Renderer, CompressesHighlightsUnlessAsShotIsSet) {
    TestGpu gpu;
    const scene::Scene scene = BallScene().build_scene();
    const std::string overexposed = "time.frame=12 shadow.strength=0 sun.gain=1.6";
    EXPECT_THAT(sample_mean_colour(gpu.render_image(scene, {parse_test_settings(overexposed)}), {0.5F, 0.4F}).r,
                testing::AllOf(testing::Gt(235), testing::Lt(252)));
    EXPECT_EQ(sample_mean_colour(gpu.render_image(scene, {parse_test_settings(overexposed + " view.as_shot=1")}),
                                 {0.5F, 0.4F})
                  .r,
              255);
}

TEST(Renderer, DitheringPreservesMeanBelowOneQuantisationStep) {
    TestGpu gpu;
    scene::TimelapseScene scene = BallScene{.has_extra_terms = false}.build_scene();
    scene.skylight = Image<Rgba8>(scene.size(), {200, 200, 200, 0});
    for (const float gain : {0.1F, 0.1007F, 0.1014F}) {
        double sum = 0;
        const Image<Rgb8> image = gpu.render_image(scene, {{.timelapse = {.sun_gain = 0, .sky_gain = gain}}});
        for (const Rgb8 pixel : image.pixels()) sum += pixel.g;
        const glm::vec3 linear_colour =
            scene::TimelapseEvaluator(scene, 0, glm::vec3(gain), glm::vec3(0)).compute_colour(0, 0);
        EXPECT_NEAR(sum / static_cast<double>(scene.size().area()), shared::srgb_from_linear(linear_colour.g) * 255,
                    0.05);
    }
}

TEST(Renderer, DownsamplingAveragesFineColourAndShadowPatterns) {
    TestGpu gpu;
    scene::TimelapseScene scene =
        BallScene{.size = {600, 360}, .square_size_pixels = 1, .has_extra_terms = false}.build_scene();
    for (int y = 0; y < 360; y += 2) std::ranges::fill(scene.shadow_spans[0].intervals.row(y), scene::kNeverSunlit);
    const render::RenderState state{{.time = {.frame = BallScene::kNoonFrame}}};
    const Image<Rgb8> full_size = gpu.render_image(scene, state);
    glm::vec3 linear_colour(0);
    for (const Rgb8 pixel : {full_size(20, 200), full_size(21, 200), full_size(20, 201), full_size(21, 201)}) {
        linear_colour += shared::linear_from_srgb(glm::vec3(pixel) / 255.0F) / 4.0F;
    }
    for (const Size size : {Size{150, 90}, Size{95, 57}}) {
        const Image<Rgb8> downsampled = gpu.render_image(scene, state, size);
        for (int y = size.height / 3; y < size.height; ++y) {
            const Rgb8 pixel = downsampled(size.width / 10, y);
            EXPECT_NEAR(pixel.g, shared::srgb_from_linear(linear_colour.g) * 255, 7) << y;
        }
    }
}

TEST(Renderer, UpscalingMatchesCpuResizeAndZoomCropsIt) {
    TestGpu gpu;
    const scene::Scene scene = BallScene().build_scene();
    const Image<Rgb8> upscaled = gpu.render_image(scene, {{.time = {.frame = 5}}}, Size{640, 384});
    EXPECT_LT(compute_mean_difference(
                  upscaled, media::resample_image(gpu.render_image(scene, {{.time = {.frame = 5}}}), upscaled.size())),
              1);
    const Image<Rgb8> zoomed =
        gpu.render_image(scene, {parse_test_settings("time.frame=5 view.zoom=4 view.x=1 view.y=1")});
    EXPECT_LE(compute_max_difference(
                  zoomed, generate_image(zoomed.size(),
                                         [&](int x, int y) { return glm::vec3(upscaled(480 + x, 288 + y)) / 255.0F; })),
              1);
}

TEST(Renderer, OutputIsIndependentOfEarlierDraws) {
    TestGpu gpu;
    const scene::Scene scene = BallScene{.day_count = 2}.build_scene();
    render::Renderer renderer(gpu.commands, scene);
    const render::RenderState state{parse_test_settings("time.frame=30.5 sun.gain=2")};
    const Image<Rgb8> first = renderer.render_image(state, {100, 100});
    for (int width = 40; const settings::Settings& settings : renderer.list_shader_variants()) {
        static_cast<void>(renderer.render_image({settings}, {width += 31, 80}));
    }
    EXPECT_EQ(renderer.render_image(state, {100, 100}), first);
    EXPECT_EQ(first(50, 5), Rgb8(0)) << "letterbox bars are black";
}

TEST(Renderer, DownscalesOversizedSceneAndWarns) {
    TestGpu gpu;
    const scene::Scene scene = BallScene{.square_size_pixels = 32}.build_scene();
    EXPECT_FALSE(render::Renderer(gpu.commands, scene).get_downscale_warning());
    render::Renderer limited_renderer(gpu.commands, scene, 80 * 48);
    EXPECT_THAT(limited_renderer.get_downscale_warning().value_or(""), testing::HasSubstr("reduced to 80x48"));
    EXPECT_LT(compute_mean_difference(limited_renderer.render_image({}, {160, 96}), gpu.render_image(scene, {})), 4);
    EXPECT_THAT(get_error_message([&] { return limited_renderer.render_image({}, {100000, 100}); }),
                testing::HasSubstr("smaller size"));
}

TEST(Renderer, ScalesResidualByRelitBrightness) {
    TestGpu gpu;
    scene::TimelapseScene scene = BallScene().build_scene();
    scene.residual_jpegs.assign(scene.frames.size(), media::encode_jpeg(Image<Rgb8>(scene.size(), Rgb8(128)), 100));
    scene.residual_jpegs[12] = media::encode_jpeg(Image<Rgb8>(scene.size(), Rgb8(108)), 100);
    const auto measure_darkening = [&](const std::string& assignments) {
        const auto measure_green = [&](const std::string& overrides) {
            return sample_mean_colour(gpu.render_image(scene, {parse_test_settings("view.as_shot=1 " + overrides)}),
                                      {0.125F, 0.625F})
                .g;
        };
        return measure_green(assignments + " detail.amount=0") - measure_green(assignments);
    };
    EXPECT_NEAR(measure_darkening("time.frame=12"), 40, 1);
    EXPECT_NEAR(measure_darkening("time.frame=12 detail.amount=0.5"), 20, 1);
    EXPECT_NEAR(measure_darkening("time.frame=12.5"), 20, 1);
    EXPECT_NEAR(measure_darkening("time.frame=3"), 0, 1);
    EXPECT_THAT(measure_darkening("time.frame=12 sun.gain=0"), testing::AllOf(testing::Gt(15), testing::Lt(30)));
}

}  // namespace
}  // namespace lume::test
