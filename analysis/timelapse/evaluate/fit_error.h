#pragma once

#include <span>
#include <vector>

#include "analysis/timelapse/evaluate/evaluation_result.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

/// Measures the error of `scene` on up to `max_frame_count` evenly spaced frames.
[[nodiscard]] FitError measure_fit_error(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                                         int max_frame_count);

/// Returns the RMS error of each pure ground pixel over up to `max_bin_count` evenly spaced bins, in 8-bit codes.
[[nodiscard]] Image<float> compute_error_map(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                                             int max_bin_count);

/// The baseline of Sunkavalli et al. 2007, section 6.2. Element k is the error, in the unit of FitError, of
/// reconstructing the sample pixels of `frames` from their mean and k principal components per channel. k runs from 0
/// to min(max_component_count, frames.size() - 1).
[[nodiscard]] std::vector<float> compute_pca_errors(const BinnedSequence& sequence, std::span<const int> frames,
                                                    int max_component_count);

}  // namespace lume::timelapse
