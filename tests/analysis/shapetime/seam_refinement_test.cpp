#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "analysis/shapetime/labeling/layer_assignment.h"
#include "analysis/shapetime/shape_job.h"
#include "analysis/synthetic/noise.h"
#include "engine/core/rect.h"

namespace lume {
namespace {

constexpr Size kSeamImageSize{320, 240};

bool contains_pixel(const Rect& area, int x, int y) {
    return x >= area.left && x < area.right && y >= area.top && y < area.bottom;
}

/// Returns a uniformly grey layer in which every pixel is subject.
scene::ShapeLayer make_uniform_layer(int grey, float sigma_px, const std::function<float(int, int)>& get_disparity) {
    scene::ShapeLayer layer{
        Image<Rgba8>(kSeamImageSize, Rgba8(grey, grey, grey, scene::ShapeLayer::kSubjectAlpha)),
        Image<std::uint16_t>(kSeamImageSize),
        scene::LayerAssignment(kSeamImageSize, static_cast<std::uint8_t>(4 * (std::log2(sigma_px) + 6)))};
    for (int y = 0; y < kSeamImageSize.height; ++y) {
        for (int x = 0; x < kSeamImageSize.width; ++x)
            layer.disparity(x, y) = static_cast<std::uint16_t>(64 * get_disparity(x, y));
    }
    return layer;
}

scene::LayerAssignment assign_front_labels(const scene::ShapeLayer& first, const scene::ShapeLayer& second) {
    const scene::ShapeScene scene{.disparity_step = 1.0F / 64};
    return shapetime::assign_layers(scene, {{first, second}}, {},
                                    Progress())[static_cast<int>(settings::ShapeOrder::kFront)];
}

TEST(Seams, RemovesMismatchButKeepsSmallObjectWithOutline) {
    constexpr Rect kPatch{100, 100, 130, 130};
    const scene::ShapeLayer near_layer = make_uniform_layer(60, 2, [](int, int) { return 50.0F; });
    scene::ShapeLayer far_layer =
        make_uniform_layer(140, 2, [&](int x, int y) { return contains_pixel(kPatch, x, y) ? 70.0F : 30.0F; });
    EXPECT_EQ(assign_front_labels(near_layer, far_layer)(115, 115), 0);

    for (int y = kPatch.top; y < kPatch.bottom; ++y)
        std::fill_n(&far_layer.image(kPatch.left, y), kPatch.size().width, Rgba8(255));
    EXPECT_EQ(assign_front_labels(near_layer, far_layer)(115, 115), 1);
}

TEST(Seams, KeepsAccuratelyMeasuredIntersection) {
    const auto get_bump_disparity = [](int x, int y) {
        return 52 - std::min(static_cast<float>(std::hypot(x - 160, y - 120)) / 8, 6.0F);
    };
    const scene::LayerAssignment labels =
        assign_front_labels(make_uniform_layer(60, 0.25F, [](int, int) { return 50.0F; }),
                            make_uniform_layer(140, 0.25F, get_bump_disparity));
    EXPECT_EQ(labels(160, 120), 1);
    EXPECT_EQ(labels(190, 120), 0);
}

TEST(Seams, SmoothsIntersectionOfSteppedPlanes) {
    // The planes intersect at y = 120. One has disparity steps, each of which would displace the seam by 7 pixels.
    const auto get_stepped_disparity = [](int x, int y) {
        return 100 + 0.3F * static_cast<float>(y - 120) + (x / 10 % 2 == 0 ? 2.0F : -2.0F);
    };
    const scene::LayerAssignment labels = assign_front_labels(
        make_uniform_layer(60, 0.25F, [](int, int y) { return 100 - 0.3F * static_cast<float>(y - 120); }),
        make_uniform_layer(140, 0.25F, get_stepped_disparity));
    std::vector<int> seam_rows;
    for (int x = 20; x < 300; ++x) {
        int& height = seam_rows.emplace_back();
        while (labels(x, height) == 0) ++height;
    }
    EXPECT_LE(std::ranges::max(seam_rows) - std::ranges::min(seam_rows), 3);
}

TEST(SubjectMasks, IncludeWholeStationaryBodyAndExcludeFurniture) {
    constexpr Rect kChest{120, 0, 200, 120};
    constexpr Rect kCupboard{10, 60, 60, 180};
    std::vector<media::StereoFrame> frames;
    for (int i = 0; i < 5; ++i) {
        const Rect legs{105 + 8 * i, 120, 185 + 8 * i, 240};
        const Rect box{70 + 25 * i, 60 + 28 * i, 160 + 25 * i, 120 + 28 * i};
        media::StereoFrame& frame =
            frames.emplace_back(media::StereoFrame{Image<Rgb8>(kSeamImageSize), {}, Image<float>(kSeamImageSize)});
        for (int y = 0; y < kSeamImageSize.height; ++y) {
            for (int x = 0; x < kSeamImageSize.width; ++x) {
                const auto draw_pixel = [&](glm::vec3 colour, int seed, float depth) {
                    frame.image(x, y) =
                        colour * (0.4F + 0.6F * synthetic::sample_value_noise(glm::vec2(x, y) / 4.0F, seed));
                    frame.depth(x, y) = depth;
                };
                draw_pixel({170, 170, 160}, 0, 4);
                if (contains_pixel(kCupboard, x, y)) draw_pixel({150, 100, 40}, 0, 3);
                if (contains_pixel(kChest, x, y)) draw_pixel({50, 120, 50}, 0, 3);
                if (contains_pixel(legs, x, y)) draw_pixel({40, 70, 220}, i, 3);
                if (contains_pixel(box, x, y)) draw_pixel({230, 50, 50}, i, 2.2F);
            }
        }
    }
    Progress progress;
    const scene::ShapeScene scene = shapetime::build_shape_scene(std::move(frames), {}, {}, false, progress);
    const scene::LayerAssignment subject = scene.views[0].layers[2].extract_subject_mask();
    EXPECT_EQ(subject(160, 220), 255);
    EXPECT_EQ(subject(160, 40), 255);
    EXPECT_EQ(subject(35, 120), 0);
    EXPECT_EQ(subject(280, 40), 0);
}

}  // namespace
}  // namespace lume
