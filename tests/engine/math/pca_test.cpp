#include "engine/math/pca.h"

#include <gmock/gmock.h>

namespace lume::math {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Pca, FindsVariancesOfKnownComponents) {
    // Orthonormal directions (0.6, 0.8, 0) and (0, 0, 1), with uncorrelated coefficients of +-5 and +-2.
    Image<float> samples({3, 4});
    for (int row = 0; row < 4; ++row) {
        const float major = row < 2 ? 5 : -5;
        samples(0, row) = 100 + 0.6F * major;
        samples(1, row) = 50 + 0.8F * major;
        samples(2, row) = row % 2 == 0 ? 2 : -2;
    }
    EXPECT_THAT(compute_principal_variances(samples.view()), Pointwise(DoubleNear(1e-4), {25.0, 4.0, 0.0, 0.0}));
}

}  // namespace
}  // namespace lume::math
