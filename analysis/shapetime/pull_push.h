#pragma once

#include "engine/core/image.h"

namespace lume::shapetime {

/// Interpolates `values` smoothly into the pixels whose weight is below 1, by the pull-push algorithm (Gortler et al.
/// 1996). `weights` are from 0 to 1; pixels of weight 1 are unchanged.
[[nodiscard]] Image<float> fill_by_pull_push(const Image<float>& values, const Image<float>& weights);

}  // namespace lume::shapetime
