#pragma once

#include <algorithm>

namespace lume::timelapse {

/// The error model of one pixel in one time bin, which the curve fit, the tile fit and the weight fit share.
/// At linear intensity I the residual of a channel has the variance
///   (relative_model_error I)^2 + sensor_noise^2 (I + noise_floor).
/// A "normalised" squared residual is divided by this variance and summed over the channels.
struct ObservationModelOptions {
    /// Standard deviation of the model's own error, as a fraction of the intensity.
    float relative_model_error = 0.07F;
    /// Linear intensity below which the sensor noise no longer falls.
    float noise_floor = 0.004F;
    /// Normalised squared residual that halves an observation's weight (Cauchy loss).
    float outlier_threshold = 9;
    /// Model errors are correlated between bins, so a profile counts as at most this many independent samples.
    float max_independent_samples = 48;
    /// Gain, per independent shadowed sample, of the root of the confidence in a pixel's sun/sky separation.
    float separation_confidence_per_sample = 0.7F;
    /// Lower bound of that root, from 0 to 1.
    float min_separation_confidence = 0.07F;
    /// With more daylight bins than this, early iterations alternate between the even and the odd bins.
    float subsampling_bin_count = 80;
};

/// Selects bins `first`, `first + step`, and so on.
struct BinStride {
    int first = 0;
    int step = 1;
};

/// Returns the number of independent samples, at most 1, that one bin counts as.
[[nodiscard]] inline float compute_bin_weight(float daylight_bin_count, const ObservationModelOptions& model) {
    return std::min(1.0F, model.max_independent_samples / daylight_bin_count);
}

/// Returns the bins that a non-final `iteration` uses.
[[nodiscard]] inline BinStride select_bin_stride(int iteration, float daylight_bin_count,
                                                 const ObservationModelOptions& model) {
    return daylight_bin_count > model.subsampling_bin_count ? BinStride{iteration % 2, 2} : BinStride{};
}

}  // namespace lume::timelapse
