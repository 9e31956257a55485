#include "analysis/stereo/stereo_depth.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core/fast_math.hpp>
#include <utility>

#include "engine/core/parallel.h"

namespace lume::stereo {
namespace {

/// The fraction of the progress range that precedes dense matching.
constexpr double kRigEstimationProgress = 0.2;

/// Returns the largest scale, at most 1, at which the cost volume respects `max_volume_cells` and kMaxDisparityLevels.
float compute_matching_scale(Size size, const DisparityRangeEstimate& estimate, float max_volume_cells) {
    // Rounding the range outward adds levels.
    constexpr int kMaxUnroundedLevels = kMaxDisparityLevels - 4;
    const float range_px = estimate.max_plane_disparity - estimate.min_plane_disparity;
    const float volume_scale = std::cbrt(max_volume_cells / (range_px * static_cast<float>(size.area())));
    return std::min({volume_scale, kMaxUnroundedLevels / range_px, 1.0F});
}

}  // namespace

StereoDepth measure_depth(std::span<StereoPair> pairs, const StereoOptions& options, ProgressRange progress) {
    progress.slice(0, kRigEstimationProgress).begin_stage("Aligning the cameras");
    StereoRig rig = estimate_rig(pairs, options.rectified, options.rig);
    std::vector<StereoMatcher> matchers(get_thread_count());
    DisparityRangeEstimate estimate =
        estimate_disparity_range(pairs, rig, matchers, options.rectifier, options.matching.raw, options.range);
    const float regularisation = std::clamp(
        (options.unambiguous_consistent_fraction - estimate.consistent_fraction) / options.regularisation_ramp_width,
        0.0F, 1.0F);

    StereoDepth depth;
    depth.swapped_eyes = options.detect_swapped_eyes && estimate.eye_order_score < options.swapped_eyes_score;
    if (depth.swapped_eyes) {
        for (StereoPair& pair : pairs) std::swap(pair[analysis::kLeft], pair[analysis::kRight]);
        std::swap(rig.warps[analysis::kLeft], rig.warps[analysis::kRight]);
        estimate = {.min_plane_disparity = -estimate.max_plane_disparity,
                    .max_plane_disparity = -estimate.min_plane_disparity};
    }

    const Size size = pairs[0][analysis::kLeft].size();
    const Rectifier rectifier(rig.warps, size, compute_matching_scale(size, estimate, options.max_volume_cells),
                              options.rectifier);
    const DisparityRange range{cvFloor(rectifier.to_rectified_disparity(estimate.min_plane_disparity)),
                               cvCeil(rectifier.to_rectified_disparity(estimate.max_plane_disparity))};

    const int pair_count = static_cast<int>(pairs.size());
    const std::span eyes = std::span(analysis::kEyes).first(options.both_views ? 2 : 1);
    progress.begin_stage("Matching", pair_count);
    for (const analysis::Eye eye : eyes) depth.maps[eye].resize(pair_count);
    const auto volume_cells = static_cast<float>(rectifier.size().area() * range.level_count());
    matchers.resize(
        std::clamp(static_cast<int>(options.max_concurrent_volume_cells / volume_cells), 1, get_thread_count()));
    parallel_for_with_workers(pair_count, static_cast<int>(matchers.size()), [&](int i, int worker) {
        analysis::Stereo<analysis::DisparityMap> maps =
            compute_dense_disparity(rectifier.rectify_pair(pairs[i]), range, regularisation, options.both_views,
                                    matchers[worker], options.matching);
        for (const analysis::Eye eye : eyes)
            depth.maps[eye][i] = rectifier.unrectify_disparity(std::move(maps[eye]), eye);
        if (options.both_views) pairs[i][analysis::kRight] = rectifier.align_right_image(pairs[i][analysis::kRight]);
        progress.advance();
    });
    return depth;
}

}  // namespace lume::stereo
