#include "engine/math/least_squares.h"

#include <gmock/gmock.h>

namespace lume::math {
namespace {

using testing::FloatNear;
using testing::Pointwise;

TEST(LeastSquares, RecoversCoefficientsOfDifferentScales) {
    LeastSquares<3> fit;
    for (int i = -10; i <= 10; ++i) {
        const auto t = static_cast<float>(i);
        fit.add({1e-4F, t, 1e4F * t * t}, 3 - 2 * t + 0.5F * t * t, 1);
    }
    const auto solution = fit.solve();
    EXPECT_THAT((std::array{solution[0] * 1e-4F, solution[1], solution[2] * 1e4F}),
                Pointwise(FloatNear(1e-4F), std::array{3.0F, -2.0F, 0.5F}));
}

TEST(LeastSquares, GivesMinimumNormSolutionWhenRankDeficient) {
    LeastSquares<3> fit;
    fit.add({0, 1, 1}, 4, 1);
    EXPECT_THAT(fit.solve(), Pointwise(FloatNear(1e-6F), std::array{0.0F, 2.0F, 2.0F}));
    EXPECT_EQ(LeastSquares<2>().solve(), (std::array{0.0F, 0.0F}));
}

TEST(LeastSquares, WeightsPriorAndDataByPrecision) {
    LeastSquares<1, double> fit;
    fit.add({1}, 10, 3);
    fit.add_prior(0, 2, 1);
    EXPECT_NEAR(fit.solve()[0], 8, 1e-12);
}

}  // namespace
}  // namespace lume::math
