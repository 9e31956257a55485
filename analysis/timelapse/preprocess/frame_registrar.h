#pragma once

#include <array>
#include <cstddef>
#include <glm/mat3x3.hpp>
#include <optional>
#include <vector>

#include "analysis/timelapse/preprocess/frame_motion.h"

namespace lume::timelapse {

/// A cell is one sample of a pyramid level, and covers `scale` x `scale` pixels.
struct RegistrationOptions {
    /// Added to r + 2g + b, in 8-bit codes, before the logarithm. Limits the amplification of noise in shadows.
    float log_offset_codes = 80;
    /// The finest scale is (shorter image side + `scale_bias_pixels`) / `side_pixels_per_scale`, and at least 1.
    int side_pixels_per_scale = 600;
    int scale_bias_pixels = 200;
    /// A coarser level is added while the shorter image side exceeds this many patch widths.
    int min_patches_per_side = 3;
    /// Patch count limits of the finest level and of each coarser level.
    int max_fine_patch_count = 128;
    int max_coarse_patch_count = 40;
    /// Candidate positions tested for each patch that a level keeps.
    int candidates_per_patch = 6;
    /// Minimum reciprocal trace of a patch's translation covariance, in (log luminance / cell)^2.
    float min_corner_strength = 0.05F;
    /// Fraction of the candidates, weakest first, that is discarded when a level has too many.
    double weak_patch_quantile = 0.4;
    /// Minimum number of matched patches for a motion estimate.
    std::size_t min_patch_count = 6;
    /// A patch matches if its fitted gain, and the fraction of its variance that the fit explains, reach these.
    float min_patch_gain = 0.1F;
    float min_explained_fraction = 0.5F;
    /// Divides a patch's sum of squared residuals to give the noise variance.
    float effective_sample_count = 16;
    /// Variance added to each match, in cells^2, so that exact matches such as burned-in text cannot dominate.
    float match_variance_floor = 0.004F;
    /// Limit of one linearised patch displacement, in cells.
    float max_step_cells = 2;
    /// Cauchy scale of each reweighting iteration of the rigid fit, in cells.
    std::array<float, 4> cauchy_scales_cells{2.0F, 0.7F, 0.35F, 0.25F};
    /// Precision, in 1 / cells^2, of the prior on the rotation's displacement half an image width from the centre.
    float rotation_prior_precision = 4;
    /// Iteration at one level stops after this many steps, or at an update smaller than `convergence_cells`.
    int max_iteration_count = 3;
    float convergence_cells = 0.3F;
    /// Inlier fraction at the finest level from which the coarse-to-fine search is skipped.
    float confident_inlier_fraction = 0.3F;
    /// An estimate is rejected unless its inlier fraction exceeds this.
    float min_inlier_fraction = 0.08F;
    /// Smallest motion, in cells of the finest level, that can be distinguished from a change of illumination.
    float precision_cells = 0.12F;
};

/// Registers frames to a reference image by coarse-to-fine Lucas-Kanade on textured patches of log luminance.
///
/// For each patch p, the displacement d_p minimises |frame - gain * reference(x - d_p) - bias|^2, linearised, with the
/// patch's own gain and bias. The rigid motion m then minimises, by iteratively reweighted least squares,
///     sum_p precision_p * cauchy(d_p - m(x_p)) + rotation prior.
/// The precision falls with the patch's residual, so a shadow that crosses a patch does not bias the motion.
class FrameRegistrar {
public:
    explicit FrameRegistrar(const Image<Rgb8>& reference, const RegistrationOptions& options = {});

    /// Returns no motion if too few patches match, as at night, and `initial` if the reference has too little texture.
    [[nodiscard]] std::optional<FrameMotion> estimate_motion(const Image<Rgb8>& frame,
                                                             const FrameMotion& initial) const;

    /// See RegistrationOptions::precision_cells.
    [[nodiscard]] float get_precision_pixels() const;

private:
    static constexpr int kPatchSide = 14;
    static constexpr int kLuminanceLevels = 1024;
    using PatchCells = std::array<float, std::size_t{kPatchSide} * kPatchSide>;

    struct Patch {
        glm::ivec2 corner;
        /// Each has zero mean, which eliminates the bias from the fit.
        PatchCells value, gradient_x, gradient_y;
        /// Inverse of the Gram matrix of those three.
        glm::mat3 inverse_gram;
    };
    struct PyramidLevel {
        /// Side of a cell, in pixels.
        int scale = 1;
        std::vector<Patch> patches;
    };
    struct PatchMatch {
        /// Patch centre in the reference image, and its displacement, in pixels.
        glm::vec2 centre;
        glm::vec2 offset;
        /// Inverse variance of `offset`.
        glm::vec2 precision;
    };
    struct Estimate {
        FrameMotion motion;
        /// Fraction of the level's patches that matched and agree with `motion`.
        float inlier_fraction = 0;
    };

    [[nodiscard]] PyramidLevel build_level(const Image<Rgb8>& reference, int scale, int max_patch_count) const;
    [[nodiscard]] std::vector<PatchMatch> match_patches(const PyramidLevel& level, const Image<Rgb8>& frame,
                                                        const FrameMotion& initial) const;
    [[nodiscard]] Estimate fit_rigid_motion(const PyramidLevel& level, const std::vector<PatchMatch>& matches,
                                            const FrameMotion& initial) const;
    [[nodiscard]] Estimate refine_at_level(const PyramidLevel& level, const Image<Rgb8>& frame,
                                           const FrameMotion& initial) const;

    RegistrationOptions options_;
    Size size_;
    /// Indexed by r + 2g + b.
    std::array<float, kLuminanceLevels> log_luminance_{};
    /// Finest first.
    std::vector<PyramidLevel> levels_;
};

}  // namespace lume::timelapse
