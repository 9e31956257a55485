#pragma once

#include <span>
#include <vector>

#include "analysis/stereo/disparity_range_estimate.h"
#include "analysis/stereo/matching/dense_matching.h"
#include "analysis/stereo/rectification/rectifier.h"
#include "analysis/stereo/rectification/rig_estimation.h"
#include "analysis/stereo/stereo_types.h"
#include "engine/core/progress.h"

namespace lume::stereo {

struct StereoOptions {
    /// Whether the input's rows already correspond.
    bool rectified = false;
    /// Whether to exchange the eyes if the images show that they are swapped.
    bool detect_swapped_eyes = true;
    /// Whether to compute the right eye's disparity as well.
    bool both_views = false;

    /// The eyes are swapped if compute_eye_order_score() is below this.
    float swapped_eyes_score = -0.25F;
    /// Few consistent pixels in the unregularised range search indicate ambiguous images. The regularisation is 0 at
    /// this fraction of consistent pixels,
    float unambiguous_consistent_fraction = 0.75F;
    /// and rises linearly to 1 as the fraction falls by this much.
    float regularisation_ramp_width = 0.3F;
    /// Images are downsampled until width * height * levels is at most this. Beyond it, optics and noise limit the
    /// accuracy more than resolution does.
    float max_volume_cells = 200e6F;
    /// Limits the number of pairs that are matched concurrently. A cell is one byte.
    float max_concurrent_volume_cells = 600e6F;

    RigEstimationOptions rig;
    RectifierOptions rectifier;
    DisparityRangeOptions range;
    DenseMatchingOptions matching;
};

struct StereoDepth {
    /// One map per pair, at the source images' pixels. The right eye has none without StereoOptions::both_views.
    analysis::Stereo<std::vector<analysis::DisparityMap>> maps;
    bool swapped_eyes = false;
};

/// Computes disparity for `pairs`, which have one size and come from one fixed, uncalibrated rig (Freeman & Zhang 2002,
/// section 3). It estimates the rig and the disparity range, then rectifies and matches each pair.
/// It modifies `pairs`: swapped eyes are exchanged, and with `both_views` each right image is aligned with its left.
/// Throws Error if the images are not two views of one scene.
[[nodiscard]] StereoDepth measure_depth(std::span<StereoPair> pairs, const StereoOptions& options,
                                        ProgressRange progress);

}  // namespace lume::stereo
