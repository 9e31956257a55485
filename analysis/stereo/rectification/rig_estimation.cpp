#include "analysis/stereo/rectification/rig_estimation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/core/error.h"

namespace lume::stereo {
namespace {

bool is_at_least_percent(std::size_t count, std::size_t percent, std::size_t total) {
    constexpr std::size_t kPercent = 100;
    return count * kPercent >= total * percent;
}

bool is_same_view(std::span<const PointMatch> matches, const RigEstimationOptions& options) {
    const auto zero_disparity_count = std::ranges::count_if(matches, [&](const PointMatch& match) {
        return glm::distance(match[analysis::kLeft], match[analysis::kRight]) < options.zero_disparity_px;
    });
    return matches.size() >= options.min_inlier_count &&
           is_at_least_percent(zero_disparity_count, options.same_view_percent, matches.size());
}

}  // namespace

StereoRig estimate_rig(std::span<const StereoPair> pairs, bool is_rectified, const RigEstimationOptions& options) {
    const Size size = pairs[0][analysis::kLeft].size();
    if (std::min(size.width, size.height) < options.min_side_px) {
        throw Error("the images are {}x{}, too small for stereo matching; each side must be at least {} pixels",
                    size.width, size.height, options.min_side_px);
    }
    const std::vector<PointMatch> matches = match_corners(pairs, options.corners);
    if (is_same_view(matches, options)) {
        throw Error(
            "the left and right images are the same view, so they contain no depth; give each camera's own images");
    }
    StereoRig rig = make_parallel_rig(matches, size, options.fit);
    if (!is_rectified) {
        StereoRig fitted_rig = fit_rig(matches, size, options.fit);
        if (!is_at_least_percent(rig.inliers.size(), options.min_parallel_inlier_percent, fitted_rig.inliers.size()) ||
            rig.vertical_error_px > fitted_rig.vertical_error_px + options.max_parallel_excess_error_px) {
            rig = std::move(fitted_rig);
        }
    }
    const auto proportional_count =
        static_cast<std::size_t>(options.min_inlier_fraction * static_cast<double>(matches.size()));
    if (rig.inliers.size() < std::max(options.min_inlier_count, proportional_count)) {
        throw Error("no usable matches between the left and right images ({} of {} are inliers); {}",
                    rig.inliers.size(), matches.size(),
                    is_rectified && matches.size() >= options.min_inlier_count
                        ? "their rows are not aligned, so omit --rectified"
                        : "they must show one textured scene at the same times, from side-by-side cameras");
    }
    return rig;
}

}  // namespace lume::stereo
