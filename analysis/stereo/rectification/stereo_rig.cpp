#include "analysis/stereo/rectification/stereo_rig.h"

#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <random>
#include <tuple>

#include "engine/math/least_squares.h"
#include "engine/math/statistics.h"

namespace lume::stereo {
namespace {

/// RigPriorSigmas gives the units.
enum RigParameter {
    kYaw,
    kRoll,
    kDistortion,
    kRelativeYaw,
    kRelativeRoll,
    kRelativePitch,
    kRelativeZoom,
    kRelativeVerticalOffset,
    kRelativeDistortion,
    kRigParameterCount
};
using RigParameters = std::array<double, kRigParameterCount>;

RigParameters to_parameters(const RigPriorSigmas& sigmas) {
    return {sigmas.yaw_radians,
            sigmas.roll_radians,
            sigmas.distortion,
            sigmas.relative_yaw_radians,
            sigmas.relative_roll_radians,
            sigmas.relative_pitch_radians,
            sigmas.relative_zoom,
            sigmas.relative_vertical_offset,
            sigmas.relative_distortion};
}

float get_longer_side(Size size) {
    return static_cast<float>(std::max(size.width, size.height));
}

float compute_tolerance_scale(Size size, const RigFitOptions& options) {
    return std::max(1.0F, get_longer_side(size) / options.reference_side_px);
}

analysis::Stereo<RectifyingWarp> make_warps(const RigParameters& parameters, Size size, const RigFitOptions& options) {
    // Assumes a normal lens. The other parameters absorb an error in the focal length.
    const float focal_px = get_longer_side(size);
    analysis::Stereo<RectifyingWarp> warps;
    for (const analysis::Eye eye : analysis::kEyes) {
        const auto get_common = [&](RigParameter index) { return static_cast<float>(parameters[index]); };
        const auto get_relative = [&](RigParameter index) { return eye == analysis::kRight ? get_common(index) : 0; };
        glm::mat4 rotation = glm::rotate(glm::mat4(1), get_common(kRoll) + get_relative(kRelativeRoll), {0, 0, 1});
        rotation = glm::rotate(rotation, get_common(kYaw) + get_relative(kRelativeYaw), {0, 1, 0});
        rotation = glm::rotate(rotation, get_relative(kRelativePitch), {1, 0, 0});
        const float scale = (1 + get_relative(kRelativeZoom)) / focal_px;
        const glm::mat3 ray_from_undistorted(scale, 0, 0, 0, scale, 0, 0, get_relative(kRelativeVerticalOffset), 1);
        const glm::mat3 plane_from_ray(focal_px, 0, 0, 0, focal_px, 0, 0, 0, 1);
        RectifyingWarp& warp = warps[eye];
        warp.centre = glm::vec2(size.width - 1, size.height - 1) / 2.0F;
        warp.distortion = std::clamp(get_common(kDistortion) + get_relative(kRelativeDistortion),
                                     options.min_distortion, options.max_distortion) /
                          (focal_px * focal_px);
        warp.plane_from_undistorted = plane_from_ray * glm::mat3(rotation) * ray_from_undistorted;
        warp.undistorted_from_plane = glm::inverse(warp.plane_from_undistorted);
    }
    return warps;
}

/// Returns y_left - y_right on the rectified plane, converted to source pixels, so that a warp cannot reduce it by
/// shrinking the plane.
float compute_vertical_disparity(const analysis::Stereo<RectifyingWarp>& warps, const PointMatch& match) {
    // The finite difference that measures the warps' vertical magnification.
    constexpr glm::vec2 kSourceStepPx(0, 8);
    const float left_y = warps[analysis::kLeft].to_plane(match[analysis::kLeft]).y;
    const float right_y = warps[analysis::kRight].to_plane(match[analysis::kRight]).y;
    const float plane_step_sum = warps[analysis::kLeft].to_plane(match[analysis::kLeft] + kSourceStepPx).y - left_y +
                                 warps[analysis::kRight].to_plane(match[analysis::kRight] + kSourceStepPx).y - right_y;
    return (left_y - right_y) * 2 * kSourceStepPx.y / plane_step_sum;
}

/// Returns the relative roll, zoom and vertical offset with the most inliers. To first order, vertical disparity is
/// linear in these three.
RigParameters run_ransac(std::span<const PointMatch> matches, Size size, const RigFitOptions& options) {
    const float focal_px = get_longer_side(size);
    const glm::vec2 centre = glm::vec2(size.width, size.height) / 2.0F;
    const float tolerance = options.ransac_tolerance_px / options.reference_side_px;
    const auto get_regressors = [&](const PointMatch& match) {
        return glm::vec3((match[analysis::kRight] - centre) / focal_px, 1);
    };
    const auto get_target = [&](const PointMatch& match) {
        return (match[analysis::kLeft].y - match[analysis::kRight].y) / focal_px;
    };
    std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the output must be reproducible
    glm::vec3 best_model(0);
    std::ptrdiff_t best_inlier_count = 0;
    for (int iteration = 0; iteration < options.ransac_iteration_count; ++iteration) {
        glm::mat3 regressors;
        glm::vec3 targets;
        for (int i = 0; i < 3; ++i) {
            const PointMatch& match = matches[random() % matches.size()];
            regressors[i] = get_regressors(match);
            targets[i] = get_target(match);
        }
        const glm::vec3 model = targets * glm::inverse(regressors);
        // The negated form also rejects the NaN of a singular sample.
        const float limit = options.ransac_max_roll_and_zoom;
        if (!(std::abs(model.x) < limit && std::abs(model.y) < limit)) continue;
        const std::ptrdiff_t inlier_count = std::ranges::count_if(matches, [&](const PointMatch& match) {
            return std::abs(glm::dot(model, get_regressors(match)) - get_target(match)) < tolerance;
        });
        if (inlier_count > best_inlier_count) std::tie(best_inlier_count, best_model) = std::pair(inlier_count, model);
    }
    RigParameters parameters{};
    parameters[kRelativeRoll] = best_model.x;
    parameters[kRelativeZoom] = best_model.y;
    parameters[kRelativeVerticalOffset] = best_model.z;
    return parameters;
}

/// Returns `parameters` after one reweighted step on fit_rig()'s energy, with a forward-difference Jacobian.
RigParameters take_gauss_newton_step(const RigParameters& parameters, std::span<const PointMatch> matches, Size size,
                                     double loss_scale_px, const RigFitOptions& options) {
    constexpr double kDifferenceStep = 1e-3;
    const analysis::Stereo<RectifyingWarp> warps = make_warps(parameters, size, options);
    std::array<analysis::Stereo<RectifyingWarp>, kRigParameterCount> perturbed_warps;
    for (int i = 0; i < kRigParameterCount; ++i) {
        RigParameters perturbed = parameters;
        perturbed[i] += kDifferenceStep;
        perturbed_warps[i] = make_warps(perturbed, size, options);
    }
    math::LeastSquares<kRigParameterCount, double> fit;
    const double match_weight =
        options.loss_scale_sigmas * options.loss_scale_sigmas *
        std::min(1.0, options.max_independent_match_count / static_cast<double>(matches.size()));
    for (const PointMatch& match : matches) {
        const double residual = compute_vertical_disparity(warps, match);
        if (!(std::abs(residual) < options.outlier_cutoff * loss_scale_px)) continue;
        RigParameters jacobian;
        for (int i = 0; i < kRigParameterCount; ++i)
            jacobian[i] = (compute_vertical_disparity(perturbed_warps[i], match) - residual) / kDifferenceStep;
        const double root_weight = loss_scale_px / (loss_scale_px * loss_scale_px + residual * residual);
        fit.add(jacobian, -residual, match_weight * root_weight * root_weight);
    }
    const RigParameters sigmas = to_parameters(options.prior);
    for (int i = 0; i < kRigParameterCount; ++i) fit.add_prior(i, -parameters[i], 1 / (sigmas[i] * sigmas[i]));
    RigParameters updated = fit.solve();
    for (int i = 0; i < kRigParameterCount; ++i) updated[i] += parameters[i];
    return updated;
}

StereoRig make_rig(const RigParameters& parameters, std::span<const PointMatch> matches, Size size,
                   const RigFitOptions& options) {
    StereoRig rig{.warps = make_warps(parameters, size, options)};
    const float tolerance_px = options.inlier_tolerance_px * compute_tolerance_scale(size, options);
    std::vector<float> errors_px;
    for (const PointMatch& match : matches) {
        const float error_px = std::abs(compute_vertical_disparity(rig.warps, match));
        if (!(error_px < tolerance_px)) continue;
        rig.inliers.push_back(match);
        errors_px.push_back(error_px);
    }
    rig.vertical_error_px = math::compute_quantile(errors_px, 0.5);
    return rig;
}

}  // namespace

StereoRig make_parallel_rig(std::span<const PointMatch> matches, Size size, const RigFitOptions& options) {
    return make_rig({}, matches, size, options);
}

StereoRig fit_rig(std::span<const PointMatch> matches, Size size, const RigFitOptions& options) {
    if (matches.size() < 3) return make_parallel_rig(matches, size, options);
    RigParameters parameters = run_ransac(matches, size, options);
    for (const double loss_scale_px : options.loss_scales_px) {
        parameters = take_gauss_newton_step(parameters, matches, size,
                                            loss_scale_px * compute_tolerance_scale(size, options), options);
    }
    return make_rig(parameters, matches, size, options);
}

}  // namespace lume::stereo
