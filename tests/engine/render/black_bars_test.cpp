#include "engine/render/timelapse/black_bars.h"

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "engine/settings/styles.h"
#include "tests/engine/render/ball_render_fixture.h"

namespace lume::test {
namespace {

/// The ball scene with nearly black ground wherever `is_dark(x, y)` holds.
template <typename IsDark>
scene::TimelapseScene build_darkened_scene(IsDark is_dark) {
    scene::TimelapseScene scene = BallScene{.has_extra_terms = false}.build_scene();
    for (int y = 0; y < scene.size().height; ++y) {
        for (int x = 0; x < scene.size().width; ++x) {
            if (!is_dark(x, y)) continue;
            scene.skylight(x, y) = {12, 12, 12, 0};
            scene.sunlight(x, y) = Rgba8(0);
        }
    }
    return scene;
}

TEST(BlackBars, AreFoundOnlyWhereTheirEdgeIsStraight) {
    const Rect whole_image{0, 0, 160, 96};
    EXPECT_EQ(render::find_content_rect(BallScene{}.build_scene()), whole_image);
    EXPECT_EQ(
        render::find_content_rect(build_darkened_scene([](int x, int y) { return x < 9 || x >= 140 || y >= 90; })),
        (Rect{9, 0, 140, 90}));
    EXPECT_EQ(render::find_content_rect(build_darkened_scene([](int x, int y) { return y > 85 - x / 8; })), whole_image)
        << "a dark slope";
    EXPECT_EQ(render::find_content_rect(build_darkened_scene([](int, int) { return true; })), whole_image);
}

TEST(BlackBars, StayBlackUnderEveryLightAndStyle) {
    TestGpu gpu;
    const scene::Scene scene = build_darkened_scene([](int x, int) { return x < 16 || x >= 144; });
    render::Renderer renderer(gpu.commands, scene);
    std::vector<std::string> cases{"view.exposure=3", "sun.free=1 sun.gain=4 shadow.strength=0"};
    for (const auto& style : settings::get_styles()) cases.push_back(std::format("style.name={}", style.name));
    for (const std::string& assignments : cases) {
        for (const int width : {80, 160, 320}) {
            const Image<Rgb8> image =
                renderer.render_image({parse_test_settings("time.frame=12 " + assignments)}, {width, width * 3 / 5});
            const int bar_width = width / 10;
            int bar_error_count = 0;
            int content_count = 0;
            for (int y = 0; y < image.height(); ++y) {
                const auto is_lit = [](Rgb8 colour) { return colour != Rgb8(0); };
                bar_error_count += static_cast<int>(std::ranges::count_if(image.row(y).first(bar_width), is_lit) +
                                                    std::ranges::count_if(image.row(y).last(bar_width), is_lit));
                content_count += is_lit(image(bar_width, y)) && is_lit(image(width - 1 - bar_width, y)) ? 1 : 0;
            }
            EXPECT_EQ(bar_error_count, 0) << assignments << " at width " << width;
            EXPECT_GT(content_count, image.height() / 2) << assignments << " at width " << width;
        }
    }
}

}  // namespace
}  // namespace lume::test
