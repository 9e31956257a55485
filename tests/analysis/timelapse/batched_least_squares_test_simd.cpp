#include "analysis/timelapse/pixel_fit/simd_targets.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>

#include "engine/math/least_squares.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/analysis/timelapse/batched_least_squares_test_simd.cpp"
#include <hwy/foreach_target.h>

#include "analysis/timelapse/pixel_fit/batched_least_squares-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {
namespace {

using LaneValues = std::array<float, kLanes>;

LaneValues draw_lane_values(std::mt19937& random, float min_value, float max_value) {
    LaneValues values{};
    for (float& value : values) value = std::uniform_real_distribution(min_value, max_value)(random);
    return values;
}

/// Builds a different random system of `N` unknowns in each lane, and compares the batched solver with Eigen's.
template <int N>
void compare_random_systems(unsigned seed) {
    using Reference = math::LeastSquares<N, double>;
    // Single-precision Cholesky on these well-conditioned systems, whose solutions are of order 1.
    constexpr double kTolerance = 1e-4;
    std::mt19937 random(seed);
    BatchedLeastSquares<N> batched;
    std::array<Reference, kLanes> references{};
    // The same normal matrices, with right-hand sides of 0.
    std::array<Reference, kLanes> matrices{};
    const auto add_reference = [&](int lane, const Reference::Vector& row, double value, double weight) {
        references[lane].add(row, value, weight);
        matrices[lane].add(row, 0, weight);
    };

    std::array<int, N> unknowns{};
    std::iota(unknowns.begin(), unknowns.end(), 0);
    for (int equation = 0; equation < 4 * N; ++equation) {
        std::array<V, N> row;
        std::array<typename Reference::Vector, kLanes> reference_rows{};
        for (int i = 0; i < N; ++i) {
            const LaneValues coefficients = draw_lane_values(random, -1, 1);
            row[i] = load(coefficients.data());
            for (int lane = 0; lane < kLanes; ++lane) reference_rows[lane][i] = coefficients[lane];
        }
        const LaneValues values = draw_lane_values(random, -5, 5);
        const LaneValues weights = draw_lane_values(random, 0.1F, 2);
        batched.add_equation(unknowns, row, load(values.data()), load(weights.data()));
        for (int lane = 0; lane < kLanes; ++lane)
            add_reference(lane, reference_rows[lane], values[lane], weights[lane]);
    }

    const LaneValues means = draw_lane_values(random, -2, 2);
    const LaneValues ratios = draw_lane_values(random, -2, 2);
    const LaneValues precisions = draw_lane_values(random, 1, 5);
    batched.add_prior(1, load(means.data()), load(precisions.data()));
    batched.add_ratio_prior(N - 1, 0, load(ratios.data()), load(precisions.data()));
    for (int lane = 0; lane < kLanes; ++lane) {
        add_reference(lane, {0, 1}, means[lane], precisions[lane]);
        typename Reference::Vector row{-ratios[lane]};
        row[N - 1] = 1;
        add_reference(lane, row, 0, precisions[lane]);
    }

    const auto solution = batched.solve();
    for (int unknown = 0; unknown < N; ++unknown) {
        LaneValues actual{};
        store(solution[unknown], actual.data());
        for (int lane = 0; lane < kLanes; ++lane)
            EXPECT_NEAR(actual[lane], references[lane].solve()[unknown], kTolerance) << N << " unknowns, x" << unknown;
    }
    for (int unknown = 1; unknown < N; ++unknown) {
        LaneValues actual{};
        store(batched.compute_variance(unknown, load(ratios.data())), actual.data());
        for (int lane = 0; lane < kLanes; ++lane) {
            // The variance of c . x is c . A^-1 c. The two equations cancel in the matrix A and leave c on the right.
            typename Reference::Vector combination{-ratios[lane]};
            combination[unknown] = 1;
            Reference inverse = matrices[lane];
            inverse.add(combination, 1, 1);
            inverse.add(combination, 0, -1);
            const auto product = inverse.solve();
            const double expected = std::inner_product(product.begin(), product.end(), combination.begin(), 0.0);
            EXPECT_NEAR(actual[lane], expected, kTolerance * expected) << N << " unknowns, variance of x" << unknown;
        }
    }
}

}  // namespace

/// Covers the sizes that the edge, the factor and the weight solver use.
void compare_with_eigen(unsigned seed) {
    compare_random_systems<2>(seed);
    compare_random_systems<7>(seed);
    compare_random_systems<14>(seed);
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::timelapse {

HWY_EXPORT(compare_with_eigen);

TEST(BatchedLeastSquares, SolutionAndVarianceMatchEigenOnEveryTarget) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (unsigned seed = 1; seed <= 5; ++seed) {
            SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ", seed " << seed);
            HWY_DYNAMIC_DISPATCH(compare_with_eigen)(seed);
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace lume::timelapse
#endif
