#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "analysis/stereo/rectification/stereo_rig.h"

namespace lume {
namespace {

TEST(StereoRig, FitToOnePlaneRectifiesPointsOffThatPlane) {
    constexpr Size kImageSize{640, 480};
    const auto project_point = [](glm::vec2 point, float roll_radians, float vertical_offset_px) {
        const glm::vec2 rotated(point.x - roll_radians * point.y,
                                point.y + roll_radians * point.x + vertical_offset_px);
        return glm::vec2(320, 240) + rotated * (1 - 0.15F * glm::dot(rotated, rotated) / (640 * 640));
    };
    const auto make_match = [&](glm::vec2 point, float disparity) {
        return stereo::PointMatch{project_point(point, 0, 0), project_point(point - glm::vec2(disparity, 0), 0.02F, 9)};
    };
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must be reproducible
    std::uniform_real_distribution<float> coordinate(-230, 230);
    std::normal_distribution<float> noise(0, 0.15F);
    std::vector<stereo::PointMatch> matches;
    for (int i = 0; i < 500; ++i) {
        const glm::vec2 point{coordinate(random), coordinate(random)};
        stereo::PointMatch& match = matches.emplace_back(make_match(point, 40 + point.y / 20));
        const bool is_outlier = i % 5 == 0;
        match[analysis::kRight].y += is_outlier ? coordinate(random) : noise(random);
    }
    const stereo::StereoRig rig = stereo::fit_rig(matches, kImageSize, {});
    EXPECT_GE(rig.inliers.size(), 395);
    for (const glm::vec2 point : {glm::vec2(0, 0), {-120, 150}, {200, -150}}) {
        const stereo::PointMatch match = make_match(point, 80);
        const glm::vec2 right_on_plane = rig.warps[analysis::kRight].to_plane(match[analysis::kRight]);
        EXPECT_NEAR(rig.warps[analysis::kLeft].to_plane(match[analysis::kLeft]).y, right_on_plane.y, 0.6);
        EXPECT_LT(glm::distance(rig.warps[analysis::kRight].to_pixel(right_on_plane), match[analysis::kRight]), 0.01);
    }
}

}  // namespace
}  // namespace lume
