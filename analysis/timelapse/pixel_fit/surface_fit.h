#pragma once

#include "analysis/timelapse/pixel_fit/parameter_smoothing.h"
#include "analysis/timelapse/pixel_fit/weight_fit.h"
#include "analysis/timelapse/shadows/shadow_edges.h"
#include "analysis/timelapse/sun_path/sun_path.h"
#include "engine/core/progress.h"

namespace lume::timelapse {

/// The tilt assumed when the footage covers one season. The normal's target vertical component is
/// mean_vertical - vertical_range * tanh(log_ratio_gain * log sunlight-to-skylight ratio).
struct PseudoNormalOptions {
    float mean_vertical = 0.5F;
    float vertical_range = 0.3F;
    float log_ratio_gain = 1.5F;
    /// Largest fraction of the attainable vertical component that is used.
    float max_vertical_fraction = 0.95F;
    /// Lower bound of |sin(latitude)|, which keeps the solution stable near the equator.
    float min_latitude_sine = 0.3F;
    float max_tilt_radians = 1.1F;
    /// Declination at which the assumed tilt's weight against the fitted tilt has fallen to 1 / e.
    float declination_scale_degrees = 8;
};

/// A pixel that is labelled never lit but is much brighter than other shadowed pixels is mostly haze, with weak
/// sunlight showing through. Its "excess" is the amount by which its log skylight exceeds a threshold.
struct HazeOptions {
    /// A pixel counts as never lit below this precision of its shift, per square radian.
    float max_shift_precision = 1;
    /// The threshold, relative to the median log skylight.
    float log_skylight_margin = 0.3F;
    /// Its log sunlight-to-skylight ratio is set to -min(base_attenuation + attenuation_gain * excess,
    /// max_attenuation). An underestimate still lets the fit find the sunlight, whereas an overestimate leaves islands
    /// of shadow.
    float base_attenuation = 0.4F;
    float attenuation_gain = 2.6F;
    float max_attenuation = 2.2F;
    /// Precision of that log ratio.
    float log_ratio_precision = 2;
};

/// The prior mean of the sunlight image.
struct SunlightPriorOptions {
    /// Deficit of a pixel's lit fraction below the local median at which it counts fully as a thin shadow.
    float thin_shadow_deficit = 0.3F;
    /// Sum of geometric discontinuities at which a pixel counts fully as a crease.
    float crease_discontinuity = 0.03F;
    /// Bounds of the factor that scales such a pixel to the local median.
    float min_scale = 0.2F;
    float max_scale = 1.5F;
    /// Quantile over the bins of the sky intensity at which a never-lit pixel is tested for being black.
    double bright_sky_quantile = 0.8;
    /// Such a pixel gets no sunlight below this fraction of the noise floor, and all of it above the noise floor.
    float black_noise_fraction = 0.5F;
};

struct SurfaceFitOptions {
    DiscontinuityOptions discontinuities;
    ParameterSmoothingOptions smoothing;
    PseudoNormalOptions pseudo_normal;
    HazeOptions haze;
    SunlightPriorOptions sunlight_prior;
    /// Iterations of smooth_parameters after each pass.
    int first_smoothing_iteration_count = 3;
    int second_smoothing_iteration_count = 2;
    /// Precision of the second pass's prior, indexed by PixelParameter.
    PixelParameters surface_prior_precision{40, 200, 15, 60, 4, 4, 4};
    /// Fraction of that precision that the second pass's estimates retain, so that a never-lit pixel keeps what its
    /// neighbours contributed.
    float prior_retention = 0.12F;
    /// Side of the median filters on haze, sunlight and lit fraction: 3 or 5.
    int median_size_pixels = 5;
};

struct SurfaceFit {
    SurfaceMaps surfaces;
    ShadowEdges edges;
};

/// Runs `solve_tile` on every tile twice, and smooth_parameters after each pass. The first pass uses the global prior.
/// The second uses the smoothed result as its prior, which resolves pixels that are never lit, always lit or noisy.
/// Advances `progress` by two steps per tile.
[[nodiscard]] SurfaceFit fit_surfaces(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                      const SunPath& path, float latitude_degrees, const TileSolver& solve_tile,
                                      ProgressRange progress, const SurfaceFitOptions& options,
                                      const EdgeExtractionOptions& edge_options);

}  // namespace lume::timelapse
