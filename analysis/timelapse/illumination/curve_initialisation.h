#pragma once

#include <cstddef>

#include "analysis/timelapse/illumination/observation_model.h"
#include "analysis/timelapse/sun_path/sun_path.h"

namespace lume::timelapse {

/// Detection of night. A bin's "relative intensity" is its median intensity divided by the daytime reference.
struct DaylightWeightOptions {
    /// Approximate number of pixels sampled from each sky image.
    std::size_t sky_sample_count = 211;
    /// Quantile over the bins that gives the daytime reference.
    double daytime_quantile = 0.85;
    /// The weight rises from `night_weight` to 1 between these relative intensities.
    float night_intensity = 0.17F;
    float day_intensity = 0.33F;
    float night_weight = 0.02F;
    /// Where the measured sun path is above `min_sun_elevation_degrees`, the relative intensity is multiplied by this.
    /// Darkness still counts then, because a camera's clock may be wrong by hours.
    float sun_up_gain = 8;
    float min_sun_elevation_degrees = 2;
};

struct NoiseEstimationOptions {
    /// One in this many sample pixels is used in each bin.
    int pixel_stride = 16;
    /// Only samples below this linear intensity are used.
    float max_intensity = 0.1F;
    /// Bounds of the result, in the unit of IlluminationCurves::sensor_noise.
    float min_noise = 0.008F;
    float max_noise = 0.04F;
};

/// Initial shadow labels from jumps of a pixel's log intensity relative to the other pixels.
struct JumpLabelOptions {
    /// Linear intensity added before taking the log.
    float log_intensity_offset = 0.003F;
    /// A jump is measured across this many further bins on each side, or `dense_radius_bins` if there are more than
    /// `dense_bin_count` bins.
    int radius_bins = 1;
    int dense_radius_bins = 2;
    int dense_bin_count = 100;
    /// A jump exceeds both this change of log intensity and `min_jump_fraction` of the pixel's largest change.
    float min_log_jump = 0.4F;
    float min_jump_fraction = 0.5F;
    /// With fewer shadowed samples per bin on average, as on an overcast day, all samples are labelled shadowed.
    int min_shadowed_samples_per_bin = 8;
};

struct CurveInitialisationOptions {
    DaylightWeightOptions daylight;
    NoiseEstimationOptions noise;
    JumpLabelOptions jumps;
    /// Noise and jumps are measured only in bins above this daylight weight.
    float min_measured_daylight_weight = 0.5F;
    /// The sun curve is 0 in bins below this daylight weight.
    float min_sun_daylight_weight = 0.3F;
    /// Alternations between the skylight image and the sky curve.
    int iteration_count = 4;
    /// Linear intensity added before dividing by the sky curve or by the skylight image.
    float ratio_intensity_offset = 0.000375F;
    /// A pixel has a skylight estimate if the squared daylight weights of its shadowed bins sum to more than this.
    float min_shadowed_weight = 1;
    /// A bin with fewer samples of the required label uses all its samples.
    int min_labelled_sample_count = 16;
    /// Quantiles of colour / skylight image that give the sky curve (shadowed samples) and sky + sun (lit samples).
    double sky_quantile = 0.45;
    double sun_quantile = 0.65;
    /// Initial IlluminationCurves::log_ratio_sigma.
    float log_ratio_sigma = 0.4F;
};

/// Returns initial sky and sun curves, the sensor noise and the daylight weights. The caller sets the sun positions.
/// Shadows are detected by jumps in time, not by the threshold of Sunkavalli et al. 2007, section 4: exposure and dusk
/// change all pixels equally, whereas a shadow boundary changes individual pixels. The sky curve then comes only from
/// the shadowed samples of pixels with jumps.
/// `measured_path` may be null. It keeps a dim winter day from being classified as night.
[[nodiscard]] IlluminationCurves initialise_curves(const BinnedSequence& sequence, const SunPath* measured_path,
                                                   const CurveInitialisationOptions& options,
                                                   const ObservationModelOptions& model);

}  // namespace lume::timelapse
