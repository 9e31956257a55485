#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "analysis/stereo/rectification/corner_matches.h"

namespace lume::stereo {

/// Maps one eye's pixels to the rectified plane, on which both eyes' rows correspond: it removes radial distortion by
/// the division model (Fitzgibbon 2001), then rotates the camera. Plane coordinates are pixels from the image centre.
struct RectifyingWarp {
    /// The centre of distortion, in source pixels.
    glm::vec2 centre{0};
    /// The division model's coefficient, per squared pixel of radius. It is negative for barrel distortion.
    float distortion = 0;
    glm::mat3 plane_from_undistorted{1};
    glm::mat3 undistorted_from_plane{1};

    [[nodiscard]] glm::vec2 to_plane(glm::vec2 pixel) const {
        const glm::vec2 offset = pixel - centre;
        const glm::vec3 ray = plane_from_undistorted * glm::vec3(offset, 1 + distortion * glm::dot(offset, offset));
        return glm::vec2(ray) / ray.z;
    }

    [[nodiscard]] glm::vec2 to_pixel(glm::vec2 point) const {
        const glm::vec3 ray = undistorted_from_plane * glm::vec3(point, 1);
        const glm::vec2 undistorted = glm::vec2(ray) / ray.z;
        const float root = std::sqrt(std::max(1 - 4 * distortion * glm::dot(undistorted, undistorted), 0.0F));
        return centre + undistorted * (2 / (1 + root));
    }
};

struct StereoRig {
    analysis::Stereo<RectifyingWarp> warps;
    std::vector<PointMatch> inliers;
    /// The median of the inliers' absolute vertical disparities.
    float vertical_error_px = 0;
};

/// Standard deviations of the zero-mean Gaussian prior on the rig. Relative values are those of the right eye.
struct RigPriorSigmas {
    double yaw_radians = 0.02;
    double roll_radians = 0.03;
    /// Per squared focal length of radius.
    double distortion = 0.1;
    double relative_yaw_radians = 0.1;
    double relative_roll_radians = 0.1;
    double relative_pitch_radians = 0.03;
    /// A fraction of the focal length.
    double relative_zoom = 0.05;
    /// A fraction of the focal length.
    double relative_vertical_offset = 0.1;
    /// Per squared focal length of radius.
    double relative_distortion = 0.03;
};

struct RigFitOptions {
    /// The tolerances below apply to an image with this longer side, and grow in proportion for larger images.
    float reference_side_px = 640;
    /// The number of three-match samples.
    int ransac_iteration_count = 300;
    /// A match supports a RANSAC model if its vertical residual is below this. It also shrinks for smaller images.
    float ransac_tolerance_px = 3;
    /// RANSAC discards models whose relative roll (radians) or zoom (a fraction) reaches this.
    float ransac_max_roll_and_zoom = 0.3F;
    /// The scale of the robust loss in each Gauss-Newton iteration.
    std::vector<double> loss_scales_px{6.0, 4.0, 3.0, 2.0, 1.5, 1.0, 0.8, 0.7, 0.7};
    /// Residuals of at least this multiple of the loss scale are ignored.
    double outlier_cutoff = 4;
    /// The loss scale divided by the standard deviation of an inlier's residual.
    double loss_scale_sigmas = 2;
    /// Matches have correlated errors (one lens, one background), so their total weight is limited to this count.
    double max_independent_match_count = 300;
    /// The limits of each eye's distortion coefficient, per squared focal length of radius.
    float min_distortion = -0.8F;
    float max_distortion = 0.4F;
    /// An inlier's vertical disparity is below this.
    float inlier_tolerance_px = 1.5F;
    RigPriorSigmas prior;
};

/// Returns the rig of images that are already rectified, with its inliers among `matches`.
[[nodiscard]] StereoRig make_parallel_rig(std::span<const PointMatch> matches, Size size, const RigFitOptions& options);

/// Uncalibrated rectification of images of `size`. Freeman & Zhang 2002 (section 3) estimate a fundamental matrix,
/// which one dominant plane leaves undetermined. This fits small rotations instead (as Fusiello & Irsara 2008), and
/// lens distortion. From a RANSAC initialisation, Gauss-Newton iterations with a decreasing scale s minimise
///
///     E(p) = w * sum_i k^2 v_i^2 / (s^2 + v_i^2) + sum_j (p_j / sigma_j)^2,
///
/// where v_i is the vertical disparity of match i, k is `loss_scale_sigmas`, sigma is `prior`, and w is
/// min(1, `max_independent_match_count` / match count). The first term is the Geman-McClure loss. The second keeps
/// parameters that the matches do not determine at those of parallel, side-by-side cameras.
[[nodiscard]] StereoRig fit_rig(std::span<const PointMatch> matches, Size size, const RigFitOptions& options);

}  // namespace lume::stereo
