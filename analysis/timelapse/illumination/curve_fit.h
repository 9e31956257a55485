#pragma once

#include "analysis/timelapse/illumination/curve_update.h"
#include "analysis/timelapse/pixel_fit/tile_fit.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

/// Initial sky terms. Amplitudes are fractions of the sky curve.
struct SkyTermOptions {
    /// Interreflection from sunlit surfaces.
    float interreflection_amplitude = 0.15F;
    /// Added to the mean sun-to-sky ratio that normalises that term.
    float interreflection_ratio_offset = 0.1F;
    /// The bright half of the sky moving from east to west.
    float azimuth_amplitude = 0.15F;
    /// Changes of intensity and colour with the sun's elevation.
    float elevation_amplitude = 0.08F;
    /// Assumed brightening of a shadowed surface by the circumsolar sky, per unit of sin(hour angle - centre).
    float circumsolar_amplitude = 0.25F;
    /// Ridge on the orientation weights, as a fraction of the total daylight weight of the sunny bins.
    float orientation_ridge = 0.002F;
};

/// A bin is sunny if the sun is visible both shortly before and shortly after it, so that shadows continue through
/// short cloudy intervals.
struct SunnyBinOptions {
    /// The search radius in bins is base_radius_bins + min(bin count, max_bin_count) / radius_divisor.
    int base_radius_bins = 2;
    int max_bin_count = 160;
    int radius_divisor = 16;
    /// The sun is visible where its ratio to the sky exceeds both `min_ratio` and `min_peak_fraction` of the
    /// `peak_quantile` of that ratio.
    float min_ratio = 0.15F;
    float min_peak_fraction = 0.12F;
    double peak_quantile = 0.9;
    /// Bins at or below this daylight weight are never sunny.
    float min_daylight_weight = 0.3F;
};

struct CurveFitOptions {
    SkyTermOptions sky_terms;
    SunnyBinOptions sunny_bins;
    SamplePixelOptions samples;
    CurveUpdateOptions update;
    /// Added to the sun-to-sky ratio before fitting a seasonal trend to its log.
    float seasonal_ratio_offset = 0.1F;
    /// Ridge on the slope of that trend, in square radians of declination. It leaves days of one season unchanged.
    float seasonal_slope_ridge = 0.003F;
};

/// The work of one call of fit_curves.
struct CurveFitSchedule {
    int iteration_count = 1;
    /// Number of sample tiles to use.
    int tile_count = 1;
    /// If false, the lobe stays Lambertian.
    bool fits_lobe = false;
};

/// Sets each bin's `is_sunny` from its sun-to-sky ratio and its daylight weight.
void classify_sunny_bins(IlluminationCurves& curves, const SunnyBinOptions& options);

/// Completes initial `curves`, whose sun positions are set, for fit_curves: it initialises the sky terms, the sunny
/// flags and the orientation weights, and removes the seasonal trend of the sun curve.
[[nodiscard]] IlluminationCurves prepare_curves(IlluminationCurves curves, const CurveFitOptions& options);

/// Alternating constrained least squares (Sunkavalli et al. 2007, section 5) on the sample pixels. It reduces
///   sum_pixels sum_t robust loss(|F - Wsky (Hsky + sky terms) - S Wsun G shading(B)|^2 / variance) + priors
/// by alternating `solve_tile` (factors and labels) with update_curves. As in the paper, shadowed samples determine the
/// sky curve and lit samples the sun curve.
[[nodiscard]] IlluminationCurves fit_curves(const BinnedSequence& sequence, IlluminationCurves curves,
                                            const TileSolver& solve_tile, const CurveFitSchedule& schedule,
                                            const CurveFitOptions& options);

}  // namespace lume::timelapse
