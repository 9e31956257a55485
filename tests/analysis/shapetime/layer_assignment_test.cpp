#include <gmock/gmock.h>

#include <cmath>

#include "analysis/shapetime/labeling/layer_assignment.h"
#include "analysis/shapetime/pose_selection.h"
#include "analysis/shapetime/shape_job.h"
#include "analysis/synthetic/noise.h"
#include "analysis/synthetic/stereo_coin.h"
#include "engine/core/parallel.h"
#include "engine/scene/scene.h"
#include "tests/support/scratch_directory.h"

namespace lume {
namespace {

constexpr int kFront = static_cast<int>(settings::ShapeOrder::kFront);
constexpr int kBack = static_cast<int>(settings::ShapeOrder::kBack);

const std::vector<synthetic::CoinFrame>& get_coin_frames() {
    static const auto frames = synthetic::render_coin_frames({.frame_count = 6, .gain_sigma = 0.1F});
    return frames;
}

scene::ShapeScene build_scene(const std::vector<synthetic::CoinFrame>& frames, bool use_depth,
                              bool disable_masking = false) {
    std::vector<media::StereoFrame> input;
    input.reserve(frames.size());
    for (const synthetic::CoinFrame& frame : frames)
        input.push_back({frame.eyes[0], frame.eyes[1], use_depth ? frame.depth : Image<float>()});
    Progress progress;
    return shapetime::build_shape_scene(std::move(input), {}, {}, disable_masking, progress);
}

/// Returns the fraction of coin pixels whose label selects a surface at the wrong depth for `order`.
double compute_error_fraction(const scene::LayerAssignment& labels, int order,
                              std::span<const synthetic::CoinFrame> frames) {
    double coin_pixel_count = 0;
    double error_count = 0;
    for (std::size_t pixel = 0; pixel < labels.size().area(); ++pixel) {
        std::vector<float> depths;
        for (const synthetic::CoinFrame& frame : frames) {
            if (frame.coin_mask[pixel] != 0) depths.push_back(frame.depth[pixel]);
        }
        if (depths.empty()) continue;
        const float expected_depth = order == kFront ? std::ranges::min(depths) : std::ranges::max(depths);
        coin_pixel_count += 1;
        error_count +=
            labels[pixel] >= frames.size() || std::abs(frames[labels[pixel]].depth[pixel] - expected_depth) > 0.1F ? 1
                                                                                                                   : 0;
    }
    return error_count / coin_pixel_count;
}

TEST(LayerAssignment, MatchesGroundTruthForMisalignedStereoAndForDepth) {
    for (const bool use_depth : {false, true}) {
        const scene::ShapeScene scene = build_scene(get_coin_frames(), use_depth);
        for (const int order : {kFront, kBack})
            EXPECT_LT(compute_error_fraction(scene.views[0].assignments[order], order, get_coin_frames()), 0.015);
    }
}

TEST(LayerAssignment, MatchesGroundTruthWithDownsampledSegmentation) {
    const auto frames = synthetic::render_coin_frames({.size = {1024, 768}, .frame_count = 3});
    const scene::ShapeScene scene = build_scene(frames, true);
    for (const int order : {kFront, kBack})
        EXPECT_LT(compute_error_fraction(scene.views[0].assignments[order], order, frames), 0.01);
}

TEST(LayerAssignment, SubjectMaskExcludesShadow) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), false);
    for (std::size_t i = 0; i < get_coin_frames().size(); ++i) {
        int mismatch_count = 0;
        for (std::size_t pixel = 0; pixel < scene.size().area(); ++pixel) {
            mismatch_count += (scene.views[0].layers[i].image[pixel].a == scene::ShapeLayer::kSubjectAlpha) !=
                                      (get_coin_frames()[i].coin_mask[pixel] != 0)
                                  ? 1
                                  : 0;
        }
        EXPECT_LT(mismatch_count, std::ranges::count(get_coin_frames()[i].coin_mask.pixels(), 255) / 20)
            << "layer " << i;
    }
}

TEST(LayerAssignment, GainsEqualiseExposure) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), true);
    std::vector<float> raw_sums;
    std::vector<float> matched_sums;
    for (const scene::ShapeLayer& layer : scene.views[0].layers) {
        float sum = 0;
        for (const Rgba8 pixel : layer.image.row(235)) sum += static_cast<float>(pixel.b);
        raw_sums.push_back(sum);
        matched_sums.push_back(sum * layer.gain.b);
    }
    EXPECT_GT(std::ranges::max(raw_sums) / std::ranges::min(raw_sums), 1.05);
    EXPECT_LT(std::ranges::max(matched_sums) / std::ranges::min(matched_sums), 1.012);
}

TEST(LayerAssignment, BackOrderSelectsBackgroundWhenMaskingIsDisabled) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), true, true);
    EXPECT_LT(compute_error_fraction(scene.views[0].assignments[kFront], kFront, get_coin_frames()), 0.03);
    EXPECT_GT(compute_error_fraction(scene.views[0].assignments[kBack], kBack, get_coin_frames()), 0.9);
}

TEST(LayerAssignment, NeverSelectsUnmeasuredDepth) {
    for (const float invalid_depth : {0.0F, NAN, INFINITY}) {
        std::vector<synthetic::CoinFrame> frames = get_coin_frames();
        for (int y = 0; y < 200; ++y) std::ranges::fill(frames[2].depth.row(y), invalid_depth);
        const scene::ShapeScene scene = build_scene(frames, true, true);
        for (const scene::LayerAssignment& labels : scene.views[0].assignments)
            EXPECT_EQ(std::ranges::count(labels.pixels().first(320 * 195), 2), 0);
    }
}

TEST(LayerAssignment, FollowsDepthOrderOnDynamicTexture) {
    constexpr Size kSize{160, 120};
    std::vector<synthetic::CoinFrame> waves(
        4, {{Image<Rgb8>(kSize)}, Image<float>(kSize), scene::LayerAssignment(kSize, 255)});
    for (int i = 0; i < 4; ++i) {
        for (int y = 0; y < kSize.height; ++y) {
            for (int x = 0; x < kSize.width; ++x) {
                waves[i].eyes[0](x, y) =
                    glm::vec3(60, 150, 200) * (0.5F + 0.7F * synthetic::sample_value_noise(glm::vec2(x, y) / 3.0F, i));
                waves[i].depth(x, y) = 20 + 0.3F * std::sin(static_cast<float>(x) / 20 + 1.57F * static_cast<float>(i));
            }
        }
    }
    const scene::ShapeScene scene = build_scene(waves, true);
    for (const int order : {kFront, kBack})
        EXPECT_LT(compute_error_fraction(scene.views[0].assignments[order], order, waves), 0.05);
}

TEST(LayerAssignment, AppliesHiddenLayersAndDisparityOffsets) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), true);
    const auto solve_arrangement = [&](const settings::LayerArrangement& arrangement) {
        return shapetime::assign_layers(scene, scene.views[0], arrangement, Progress());
    };
    EXPECT_TRUE(solve_arrangement({}) == scene.views[0].assignments);
    EXPECT_LT(compute_error_fraction(solve_arrangement({.hidden = 0b111000})[kFront], kFront,
                                     std::span(get_coin_frames()).first(3)),
              0.015);
    EXPECT_LT(compute_error_fraction(solve_arrangement({.depth_offsets = {3}})[kFront], kFront,
                                     std::span(get_coin_frames()).first(1)),
              0.015);
}

TEST(LayerAssignment, UsesTheGivenOptions) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), true);
    // With the depth term truncated to nearly 0, the labels cannot follow the depth order.
    const shapetime::LayerAssignmentOptions options{.max_front_cost_nats = 1e-3F};
    const auto labels = shapetime::assign_layers(scene, scene.views[0], {}, Progress(), options);
    EXPECT_GT(compute_error_fraction(labels[kFront], kFront, get_coin_frames()), 0.1);
}

TEST(LayerAssignment, SceneIsIndependentOfThreadCountAndRoundTrips) {
    const scene::ShapeScene scene = build_scene(get_coin_frames(), false);
    const Bytes bytes = scene::encode_scene(scene);
    run_with_thread_limit(1, [&] { EXPECT_TRUE(scene::encode_scene(build_scene(get_coin_frames(), false)) == bytes); });
    const auto decoded = std::get<scene::ShapeScene>(scene::decode_scene(bytes, "coin"));
    EXPECT_TRUE(decoded.views[0].layers[3].image == scene.views[0].layers[3].image);
    EXPECT_TRUE(scene::encode_scene(decoded) == bytes);

    scene::ShapeScene invalid_scene = scene;
    invalid_scene.views[0].assignments[kBack][7] = 6;
    EXPECT_THAT(test::get_error_message([&] { return scene::encode_scene(invalid_scene); }),
                testing::HasSubstr("layer assignment"));
}

TEST(PoseSelection, SkipsDuplicateAndBlacframes) {
    const auto poses = synthetic::render_coin_frames({.size = {96, 72}, .frame_count = 3});
    std::vector<Image<Rgb8>> thumbnails(2, Image<Rgb8>({96, 72}));
    for (const synthetic::CoinFrame& pose : poses) thumbnails.insert(thumbnails.end(), 10, pose.eyes[0]);
    EXPECT_THAT(shapetime::select_distinct_poses(thumbnails, 6), testing::ElementsAre(2, 12, 22));
}

}  // namespace
}  // namespace lume
