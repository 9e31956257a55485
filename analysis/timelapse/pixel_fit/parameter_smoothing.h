#pragma once

#include "analysis/timelapse/pixel_fit/discontinuities.h"
#include "analysis/timelapse/pixel_fit/tile_fit.h"

namespace lume::timelapse {

/// Arrays are indexed by PixelParameter: log ratio, shift, tan(tilt), log skylight, then the sky terms. Variances are
/// in each parameter's squared unit.
struct ParameterSmoothingOptions {
    /// Variance of the random walk over the side of the image.
    PixelParameters distance_variance{0.3F, 0.05F, 0.3F, 3, 3, 3, 3};
    /// Variance of the random walk per unit of Discontinuity::geometric.
    PixelParameters geometric_variance{3, 3, 3, 3, 10, 10, 10};
    /// Variance of the random walk per unit of Discontinuity::colour.
    PixelParameters colour_variance{0.03F, 0.003F, 0.01F, 1, 0.03F, 0.03F, 0.03F};
    /// A geometric discontinuity g counts as g (1 + crease_gain g), so that a sharp crease blocks more smoothing than a
    /// gradual curve through the same angle.
    float crease_gain = 100;
    /// A pixel on a crease mixes two surfaces, so its precision is divided by 1 + mixed_pixel_gain times the sum of its
    /// geometric discontinuities.
    float mixed_pixel_gain = 100;
    /// Fraction of the neighbours' precision that a pixel gains. Their errors are mostly correlated.
    float neighbour_precision_fraction = 0.15F;
    /// A fit's variance is multiplied by base_inflation + residual_inflation * its mean squared residual.
    float base_inflation = 4;
    float residual_inflation = 6;
    /// Variance added to every fit.
    PixelParameters min_variance{0.01F, 0.002F, 0.005F, 0, 0.1F, 0.1F, 0.1F};
    /// Precision added to every fit, so that an unconstrained pixel still has an estimate.
    float min_precision = 0.02F;
};

/// An independent Gaussian for each parameter of a pixel.
struct GaussianEstimate {
    PixelParameters mean{};
    PixelParameters precision{};
};

/// Returns `fit` as a measurement for smooth_parameters. Its precision is far below the least-squares value, because
/// model errors do not average out.
[[nodiscard]] GaussianEstimate make_gaussian_estimate(const PixelFit& fit, const ParameterSmoothingOptions& options);

/// Edge-aware smoothing that denoises `estimates` and fills in the imprecise ones. Along a row or a column each
/// parameter x is modelled as a random walk, and a Kalman smoother finds the exact minimum of
///   sum_i precision_i (x_i - mean_i)^2 + sum_i (x_i - x_(i-1))^2 / variance_i,
/// where variance_i is small within a surface and large across a discontinuity. Rows and columns alternate
/// `iteration_count` times, as in the fast global smoother of Min et al. 2014.
void smooth_parameters(Image<GaussianEstimate>& estimates, const Image<PixelDiscontinuities>& discontinuities,
                       int iteration_count, const ParameterSmoothingOptions& options,
                       const DiscontinuityOptions& discontinuity_options);

}  // namespace lume::timelapse
