#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

/// The position of one scene point in each eye, in pixels.
using PointMatch = analysis::Stereo<glm::vec2>;

/// Lucas-Kanade refinement of a match. Pixels are those of the detection image.
struct PatchAlignmentOptions {
    /// A match that has not converged after this many iterations is rejected.
    int max_iteration_count = 8;
    /// Added to the diagonal of the normal equations, for patches of unit norm.
    float damping = 1e-6F;
    /// A match that moves farther than this is rejected.
    float max_displacement_px = 4;
    /// The squared step length, in square pixels, below which the iteration has converged.
    float convergence_px2 = 0.003F;
    /// The normalised cross-correlation that the aligned patches must exceed.
    float min_correlation = 0.8F;
};

struct CornerMatchOptions {
    /// The number of evenly spaced pairs that are used, at most.
    int max_pair_count = 6;
    /// Images are downsampled to this longer side for detection.
    int detection_side_px = 640;
    /// The number of grid cells, each of which gives at most one corner, summed over all left images.
    int total_cell_count = 3000;
    /// The upper limit for one left image.
    int max_cells_per_image = 1500;
    /// The right image has this many times more cells, so that its corners probably include a left corner's match.
    int right_cell_factor = 2;
    /// The lower limit of a cell's side.
    int min_cell_side_px = 4;
    /// The side of the structure tensor's window.
    int corner_window_px = 5;
    /// The threshold on the structure tensor's smaller eigenvalue, in the units of cv::cornerMinEigenVal().
    float min_corner_response = 1e-5F;
    /// The ratio test (Lowe 2004): the best Hamming distance is at most this percentage of the second best.
    int max_distance_percent = 80;
    PatchAlignmentOptions alignment;
};

/// Returns subpixel corner matches, including outliers. They are pooled over `pairs`, because the rig is fixed.
[[nodiscard]] std::vector<PointMatch> match_corners(std::span<const StereoPair> pairs,
                                                    const CornerMatchOptions& options);

}  // namespace lume::stereo
