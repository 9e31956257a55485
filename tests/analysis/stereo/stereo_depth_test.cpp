#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "analysis/stereo/stereo_depth.h"
#include "analysis/synthetic/stereo_coin.h"
#include "engine/core/parallel.h"
#include "tests/support/scratch_directory.h"

namespace lume {
namespace {

using testing::HasSubstr;

struct PixelError {
    float sigma_px;
    float error_px;

    friend auto operator<=>(const PixelError&, const PixelError&) = default;
};

std::vector<stereo::StereoPair> to_pairs(const std::vector<synthetic::CoinFrame>& frames) {
    std::vector<stereo::StereoPair> pairs(frames.size());
    std::ranges::transform(frames, pairs.begin(), &synthetic::CoinFrame::eyes);
    return pairs;
}

stereo::StereoDepth run_stereo(std::vector<stereo::StereoPair> pairs, const stereo::StereoOptions& options = {}) {
    Progress progress;
    return stereo::measure_depth(pairs, options, progress);
}

const std::vector<synthetic::CoinFrame>& get_rectified_frames() {
    static const auto frames = synthetic::render_coin_frames({.frame_count = 2, .misaligned = false});
    return frames;
}

/// Compares the first left map of `depth` with get_rectified_frames(), in the region that both cameras cover.
std::vector<PixelError> compute_errors(const stereo::StereoDepth& depth) {
    const analysis::DisparityMap& map = depth.maps[analysis::kLeft][0];
    const Image<float>& true_depth = get_rectified_frames()[0].depth;
    const float scale = synthetic::compute_coin_disparity_scale(true_depth.size());
    std::vector<PixelError> errors;
    for (int y = 0; y < true_depth.height(); ++y) {
        for (int x = true_depth.width() / 5; x < true_depth.width(); ++x)
            errors.push_back({map.sigma(x, y), std::abs(map.disparity(x, y) - scale / true_depth(x, y))});
    }
    return errors;
}

double compute_outlier_fraction(std::span<const PixelError> errors, float tolerance_px) {
    const auto outlier_count =
        std::ranges::count_if(errors, [&](PixelError pixel) { return pixel.error_px > tolerance_px; });
    return static_cast<double>(outlier_count) / static_cast<double>(errors.size());
}

TEST(StereoDepth, RecoversSubpixelDisparity) {
    const auto errors = compute_errors(run_stereo(to_pairs(get_rectified_frames())));
    EXPECT_LT(compute_outlier_fraction(errors, 1), 0.02);
    // With integer disparities, half of the errors would exceed 0.25 pixels.
    EXPECT_LT(compute_outlier_fraction(errors, 0.25F), 0.25);
}

TEST(StereoDepth, SigmaBoundsAndRanksErrors) {
    auto errors = compute_errors(run_stereo(to_pairs(get_rectified_frames())));
    const auto outlier_count =
        std::ranges::count_if(errors, [](PixelError pixel) { return pixel.error_px > 3 * pixel.sigma_px; });
    EXPECT_LT(outlier_count, std::ssize(errors) / 100);
    std::ranges::sort(errors);
    EXPECT_LT(compute_outlier_fraction(std::span(errors).first(errors.size() * 4 / 5), 1),
              compute_outlier_fraction(errors, 1) / 4);
}

TEST(StereoDepth, IsRobustToGainAndBias) {
    std::vector<stereo::StereoPair> pairs = to_pairs(get_rectified_frames());
    for (stereo::StereoPair& pair : pairs)
        analysis::as_mat(pair[analysis::kRight]).convertTo(analysis::as_mat(pair[analysis::kRight]), CV_8U, 0.6, 25);
    EXPECT_LT(compute_outlier_fraction(compute_errors(run_stereo(pairs)), 1), 0.03);
}

TEST(StereoDepth, FindsNegativeDisparityRange) {
    constexpr int kShiftPx = 60;
    std::vector<stereo::StereoPair> pairs = to_pairs(get_rectified_frames());
    for (stereo::StereoPair& pair : pairs) {
        cv::warpAffine(analysis::as_mat(pair[analysis::kRight]).clone(), analysis::as_mat(pair[analysis::kRight]),
                       cv::Matx23d(1, 0, kShiftPx, 0, 1, 0), analysis::as_mat(pair[analysis::kRight]).size());
    }
    const stereo::StereoDepth depth = run_stereo(pairs);
    EXPECT_FALSE(depth.swapped_eyes);
    const Image<float>& true_depth = get_rectified_frames()[0].depth;
    EXPECT_NEAR(depth.maps[analysis::kLeft][0].disparity(180, 200),
                synthetic::compute_coin_disparity_scale(true_depth.size()) / true_depth(180, 200) - kShiftPx, 0.5);
}

TEST(StereoDepth, CorrectsSwappedEyes) {
    const std::vector<stereo::StereoPair> original = to_pairs(synthetic::render_coin_frames({.frame_count = 2}));
    std::vector<stereo::StereoPair> pairs = original;
    for (stereo::StereoPair& pair : pairs) std::swap(pair[analysis::kLeft], pair[analysis::kRight]);
    EXPECT_FALSE(run_stereo(pairs, {.detect_swapped_eyes = false}).swapped_eyes);
    EXPECT_FALSE(run_stereo(original).swapped_eyes);
    Progress progress;
    EXPECT_TRUE(stereo::measure_depth(pairs, {}, progress).swapped_eyes);
    EXPECT_TRUE(pairs == original);
}

TEST(StereoDepth, IsIndependentOfThreadCountAndInstructionSet) {
    const std::vector<stereo::StereoPair> pairs =
        to_pairs(synthetic::render_coin_frames({.size = {200, 150}, .frame_count = 2}));
    const auto compute_disparity = [&] {
        return run_stereo(pairs, {.both_views = true}).maps[analysis::kRight][1].disparity;
    };
    const Image<float> expected = compute_disparity();
    run_with_thread_limit(1, [&] { EXPECT_TRUE(compute_disparity() == expected); });
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(compute_disparity() == expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(StereoDepth, ReportsCauseOfUnusableInput) {
    const Image<Rgb8>& left = get_rectified_frames()[0].eyes[analysis::kLeft];
    const auto get_error_message = [&](const Image<Rgb8>& right) {
        return test::get_error_message([&] { return run_stereo({{left, right}}); });
    };
    EXPECT_THAT(get_error_message(left), HasSubstr("same view"));
    EXPECT_THAT(get_error_message(Image<Rgb8>(left.size(), Rgb8(90))), HasSubstr("no usable matches"));
    Image<Rgb8> flipped = left;
    cv::flip(analysis::as_mat(flipped), analysis::as_mat(flipped), -1);
    EXPECT_THAT(get_error_message(flipped), HasSubstr("no usable matches"));
    EXPECT_THAT(test::get_error_message([] { return run_stereo({{Image<Rgb8>({9, 9}), Image<Rgb8>({9, 9})}}); }),
                HasSubstr("too small"));
}

TEST(StereoDepth, NestedOptionsAllowAblation) {
    const std::vector<stereo::StereoPair> pairs = to_pairs(get_rectified_frames());
    stereo::StereoOptions without_refinement;
    without_refinement.matching.subpixel.step_fraction = 0;
    EXPECT_LT(compute_outlier_fraction(compute_errors(run_stereo(pairs)), 0.1F),
              compute_outlier_fraction(compute_errors(run_stereo(pairs, without_refinement)), 0.1F));
}

TEST(StereoDepth, EndsAtUpperLimitOfProgressRange) {
    std::vector<stereo::StereoPair> pairs = to_pairs(get_rectified_frames());
    Progress progress;
    EXPECT_EQ(stereo::measure_depth(pairs, {}, ProgressRange(progress).slice(0.1, 0.6)).maps[analysis::kLeft].size(),
              pairs.size());
    EXPECT_NEAR(progress.get_snapshot().fraction, 0.6, 1e-9);
}

}  // namespace
}  // namespace lume
