#include "analysis/timelapse/shadows/shadow_smoothing.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <vector>

#include "engine/math/statistics.h"

namespace lume::test {
namespace {

constexpr Size kSweepSize{40, 40};

/// The true time in column `x` of a shadow edge that moves at constant speed.
int get_sweep_time_steps(int x) {
    return 900 + 9 * x;
}

/// Smooths a span whose left half holds that edge, with a uniform timing error of up to `max_error_steps`. The right
/// half has no edge.
scene::ShadowSpan smooth_noisy_sweep(int max_error_steps) {
    constexpr int kFrameCount = 60;
    constexpr int kWidthCode = 7;
    std::mt19937 random(1);
    std::uniform_int_distribution error_steps(-max_error_steps, max_error_steps);
    scene::ShadowSpan span{0, kFrameCount - 1, {kSweepSize, scene::kNeverSunlit}};
    for (int y = 0; y < kSweepSize.height; ++y) {
        for (int x = 0; x < kSweepSize.width / 2; ++x) {
            const int time_steps = get_sweep_time_steps(x) + error_steps(random);
            scene::set_edge_code(span.intervals(x, y), 0, time_steps << timelapse::EdgeCodec::kWidthBits | kWidthCode);
        }
    }
    std::vector<timelapse::TimeBin> bins(kFrameCount);
    for (int i = 0; i < kFrameCount; ++i) bins[i] = {i, 1};
    timelapse::smooth_shadows({&span, 1}, bins);
    return span;
}

/// Returns the mean absolute timing error, excluding the two pixels at the border of the image.
float compute_sweep_error_steps(const scene::ShadowSpan& span) {
    math::WeightedMean<float> error;
    for (int y = 2; y < kSweepSize.height - 2; ++y) {
        for (int x = 2; x < kSweepSize.width / 2; ++x) {
            const auto time_steps =
                static_cast<int>(timelapse::EdgeCodec::decode_time(scene::get_edge_code(span.intervals(x, y), 0)));
            error.add(static_cast<float>(std::abs(time_steps - get_sweep_time_steps(x))));
        }
    }
    return error.get_mean();
}

TEST(ShadowSmoothing, PreservesLinearSweep) {
    EXPECT_EQ(compute_sweep_error_steps(smooth_noisy_sweep(0)), 0);
}

TEST(ShadowSmoothing, HalvesTimingErrorWithoutAddingEdges) {
    // The mean absolute error of the input is 6 steps.
    const scene::ShadowSpan span = smooth_noisy_sweep(12);
    EXPECT_LT(compute_sweep_error_steps(span), 3);
    EXPECT_EQ(span.intervals(kSweepSize.width / 2, 9), scene::kNeverSunlit);
}

}  // namespace
}  // namespace lume::test
