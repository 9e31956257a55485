#pragma once

#include <vector>

#include "engine/core/image.h"

namespace lume::math {

/// The variance along each principal component of `samples`, which has one sample per row, in descending order.
/// Returns one value per row. Their sum from index k on is the mean squared norm of the residual of k-term PCA.
[[nodiscard]] std::vector<double> compute_principal_variances(ImageView<const float> samples);

}  // namespace lume::math
