#pragma once

#include <cstddef>

#include "analysis/timelapse/evaluate/evaluation_result.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

struct EvaluationOptions {
    /// Frames measured for the error that the scene stores.
    int summary_frame_count = 32;
    /// Frames measured for the report's errors and profiles.
    int report_frame_count = 200;
    /// Bins measured for the error map.
    int error_map_bin_count = 24;
    /// Largest number of principal components in the PCA baseline.
    int max_pca_component_count = 20;
    /// Every n-th slot of the first sample tile is a candidate for an aligned profile.
    int profile_slot_stride = 8;
    /// A frame enters an aligned profile from this sun visibility, from 0 to 1.
    float min_profile_visibility = 0.98F;
    /// The early and the late profile are 1/n of the candidates from either end of their order by hour angle.
    std::size_t profile_quantile_divisor = 16;
};

/// Compares `scene` with the `sequence` that it was fitted to.
[[nodiscard]] FitEvaluation evaluate_fit(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                                         const EvaluationOptions& options);

}  // namespace lume::timelapse
