#pragma once

#include "analysis/timelapse/preprocess/sample_pixels.h"

namespace lume::timelapse {

/// A sample pixel's "confidence" is that of its sun/sky separation, from 0 to 1.
struct CurveUpdateOptions {
    /// Added to a pixel's confidence to give its weight for the sun curve and the lobe.
    float base_sun_weight = 0.2F;
    /// Ridge on the sky terms, as a fraction of the sky curve's precision.
    float sky_term_ridge = 0.01F;
    /// Smallest factor by which one update scales the sky curve.
    float min_sky_scale = 0.3F;
    /// Ridge on the sun curve, in samples: sunlight on only a few samples is more probably a lamp.
    float sun_ridge_samples = 3;
    /// The sun curve is 0 in bins at or below this daylight weight.
    float min_sun_daylight_weight = 0.3F;
    /// Precision of the prior toward Lambert's law, as a fraction of the precision of the lobe's scale.
    float lambert_prior_fraction = 0.004F;
    /// Precision of the prior toward a lobe scale of 1, as a fraction of the former.
    float lobe_scale_prior_fraction = 1e-3F;
    /// Smallest factor by which the lobe's scale multiplies the sun curve.
    float min_lobe_scale = 0.3F;
    /// Added to each pixel's energy in the geometric mean, so that near-perfect fits do not dominate it.
    float energy_offset = 30;
    /// Pixels below this confidence are excluded from the statistics of skylight and ratio.
    float min_statistics_confidence = 0.5F;
    /// The standard deviation of the log ratio is taken as half the range between these quantiles.
    double low_ratio_quantile = 0.1;
    double high_ratio_quantile = 0.9;
    /// Bounds of that standard deviation.
    float min_log_ratio_sigma = 0.35F;
    float max_log_ratio_sigma = 1.2F;
    /// Added to a pixel's confidence to give its weight when centring the sky terms.
    float base_centring_weight = 0.01F;
    /// Smallest factor by which centring one term scales the sky curve.
    float min_centring_scale = 0.5F;
    /// The sky terms are smoothed with a standard deviation in bins of
    /// min(daylight bin count, max_smoothing_bin_count) / smoothing_divisor.
    float max_smoothing_bin_count = 160;
    float smoothing_divisor = 25;
};

/// The curve half of alternating constrained least squares. With the factors and labels of `samples` fixed, it takes
/// one reweighted least-squares step on
///   sum_pixels sum_t weight cauchy(|F - Wsky (Hsky + sky terms) - S Wsun G shading(B)|^2 / variance) + ridges,
/// for the sky curve Hsky, the sky terms, the sun curve G and the lobe B. It then removes the scale and offset
/// ambiguities between curves and factors, and updates the statistics in `curves`.
void update_curves(IlluminationCurves& curves, const SolvedSamples& samples, const CurveUpdateOptions& options,
                   const ObservationModelOptions& model);

}  // namespace lume::timelapse
