#pragma once

#include "analysis/timelapse/sun_path/sun_path.h"

namespace lume::timelapse {

struct FrameLightOptions {
    /// The gains are fitted to every n-th sample pixel. Must divide kTilePixels.
    int sample_stride = 4;
    /// Precision of the prior that the sun's gain equals the sky's, relative to the precision of the common gain.
    float equal_gain_precision = 0.01F;
    /// Lower limit of the sky's gain.
    float min_sky_gain = 0.02F;
    /// Sigma of the filter that separates the sky curve from flicker, in degrees of hour angle (7.5 is half an hour).
    float flicker_sigma_degrees = 7.5F;
    /// Upper limit of that sigma, in bins, so that dusk is not attributed to flicker.
    float max_flicker_sigma_bins = 3;
    /// Reweighting iterations of that filter, and their Cauchy scale in log light.
    int flicker_iteration_count = 2;
    float flicker_cauchy_scale = 0.3F;
    /// Limit on the magnitude of the natural logarithm of a frame's exposure.
    float max_log_exposure = 1;
};

/// Sets the illumination of every frame of `scene`, whose textures and shadows must be final. The curves of the bins
/// are interpolated to each frame. Where a bin has several frames, a sky gain and a sun gain per channel then minimise
///     sum_samples weight * (observed - sky_gain * ambient - sun_gain * direct)^2 + prior * (sun_gain - sky_gain)^2,
/// with robust display weights. The high temporal frequencies of the sky curve are stored as the camera's exposure.
void fit_frame_illumination(const BinnedSequence& sequence, const IlluminationCurves& curves, const SunPath& path,
                            scene::TimelapseScene& scene, const FrameLightOptions& options = {});

}  // namespace lume::timelapse
