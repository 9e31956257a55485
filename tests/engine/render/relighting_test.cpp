#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "tests/engine/render/ball_render_fixture.h"

namespace lume::test {
namespace {

using RelightingTest = BallRenderTest;

/// Returns the centroid on the ball of (`glossy` - `matte`)^4, as an offset from its centre in radii, with y up.
glm::vec2 locate_highlight(const Image<Rgb8>& matte, const Image<Rgb8>& glossy) {
    glm::vec3 sum(0);
    const glm::vec2 extent(matte.width(), matte.height());
    for (int i = 0; i < static_cast<int>(matte.size().area()); ++i) {
        const glm::vec2 offset =
            (glm::vec2(i % matte.width(), i / matte.width()) + 0.5F - BallScene::kBallCentre * extent) /
            (BallScene::kBallRadius * extent.y);
        if (glm::length(offset) < 1)
            sum += std::pow(static_cast<float>(std::max(glossy[i].r - matte[i].r, 0)), 4.0F) *
                   glm::vec3(offset.x, -offset.y, 1);
    }
    return glm::vec2(sum) / sum.z;
}

TEST_F(RelightingTest, HighlightPositionMatchesSunDirection) {
    for (const math::HorizontalDirection sun :
         {math::HorizontalDirection{140, 20}, math::HorizontalDirection{180, 10}, math::HorizontalDirection{215, 35}}) {
        const std::string assignments =
            std::format("sun.free=1 sun.azimuth={} sun.elevation={} shadow.strength=0 view.exposure=-2",
                        sun.azimuth_degrees, sun.elevation_degrees);
        const glm::vec3 sun_direction = math::to_enu_vector(math::to_equatorial(sun, 40), 40);
        EXPECT_LT(glm::distance(locate_highlight(render_image(assignments),
                                                 render_image(assignments + " gloss.amount=3 gloss.width=8")),
                                {sun_direction.x, sun_direction.z}),
                  0.08F);
    }
}

TEST_F(RelightingTest, FreeSunOnTheRecordedPathReproducesTheFrame) {
    const auto& timelapse = std::get<scene::TimelapseScene>(scene);
    const math::HorizontalDirection sun =
        math::to_horizontal(timelapse.frames[4].sun_position, timelapse.latitude_degrees);
    EXPECT_LT(
        compute_mean_difference(render_image(std::format("time.frame=20 sun.free=1 sun.azimuth={} sun.elevation={}",
                                                         sun.azimuth_degrees, sun.elevation_degrees)),
                                render_image("time.frame=4")),
        1.5);
}

TEST_F(RelightingTest, ShadowsFadeAwayFromTheRecordedPathAndSunlightIsZeroBelowTheHorizon) {
    const auto render_visibility = [&](int elevation_degrees) {
        return render_and_sample({0.5F, 0.3F},
                                 std::format("view.layer=shadow sun.free=1 sun.elevation={}", elevation_degrees))
            .g;
    };
    EXPECT_EQ(render_visibility(50), 0);
    EXPECT_NEAR(render_visibility(33), 128, 30);
    EXPECT_EQ(render_visibility(10), 255);
    EXPECT_EQ(render_image("sun.free=1 sun.elevation=-10"), render_image("sun.free=1 sun.elevation=-10 sun.gain=0"));
}

TEST_F(RelightingTest, SunSkyAndShadowTimesAreHeldIndependently) {
    EXPECT_EQ(render_image("time.frame=12 sun.hold=1 sun.frame=3 view.layer=sun"),
              render_image("time.frame=3 view.layer=sun"));
    EXPECT_EQ(render_image("time.frame=12 sun.hold=1 sun.frame=3 view.layer=sky"),
              render_image("time.frame=12 view.layer=sky"));
    EXPECT_EQ(render_image("time.frame=12 sky.hold=1 sky.frame=3 view.layer=sky"),
              render_image("time.frame=3 view.layer=sky"));
    EXPECT_EQ(render_image("time.frame=12 shadow.hold=1 shadow.frame=3 view.layer=shadow"),
              render_image("time.frame=3 view.layer=shadow"));
}

TEST_F(RelightingTest, AppliesColourTemperatureSkyGainAndShadowSoftness) {
    const glm::vec3 colour_change = render_and_sample(kLeftWallUv, "time.frame=12 sun.kelvin=3500") -
                                    render_and_sample(kLeftWallUv, "time.frame=12");
    EXPECT_GT(colour_change.r, 5);
    EXPECT_LT(colour_change.b, -5);
    EXPECT_LT(render_and_sample(kSkyUv, "sky.gain=0.3").b, render_and_sample(kSkyUv, "").b - 50);
    EXPECT_EQ(render_and_sample(kSkyUv, "sky.gain=0.3 sky.follow=0"), render_and_sample(kSkyUv, ""));
    EXPECT_EQ(render_and_sample({0.33F, 0.3F}, "time.frame=12 view.layer=shadow").g, 255);
    EXPECT_NEAR(render_and_sample({0.33F, 0.3F}, "time.frame=12 view.layer=shadow shadow.softness=30").g, 175, 30);
}

TEST_F(RelightingTest, TimeSlicesMapEachPositionToTheExpectedFrame) {
    const auto matches_frame = [&](glm::vec2 position, const std::string& assignments, int frame,
                                   const std::vector<render::Edit>& edits = {}) {
        return glm::distance(render_and_sample(position, "slice.amount=1 " + assignments, edits),
                             render_and_sample(position, std::format("time.frame={}", frame))) < 4;
    };
    EXPECT_TRUE(matches_frame(kLeftWallUv, "slice.steps=3", 0));
    EXPECT_TRUE(matches_frame({0.9F, 0.1F}, "slice.steps=3", 24));
    EXPECT_TRUE(matches_frame(kLeftWallUv, "", 3));
    EXPECT_TRUE(matches_frame(kLeftWallUv, "slice.angle=180", 21));
    EXPECT_TRUE(matches_frame(kLeftWallUv, "slice.shape=painted", 24, {make_point_stroke(render::EditLayer::kTime)}));
    EXPECT_TRUE(matches_frame(kRightWallUv, "slice.shape=painted", 0, {make_point_stroke(render::EditLayer::kTime)}));
}

}  // namespace
}  // namespace lume::test
