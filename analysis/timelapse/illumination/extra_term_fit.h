#pragma once

#include "analysis/timelapse/pixel_fit/weight_fit.h"
#include "engine/core/progress.h"

namespace lume::timelapse {

/// Damping and ridge values are fractions of the precision that the data give the same unknown.
struct ExtraTermOptions {
    int iteration_count = 9;
    /// The last iterations use all sample tiles, and the others half of them.
    int full_iteration_count = 2;
    /// Initial sun terms, which model gloss and foliage, are harmonics of the hour angle with this fraction of the sun.
    float sun_term_amplitude = 0.15F;
    /// The initial lamp term is lamp_intensity * (lamp_weight_offset - daylight weight), in linear intensity.
    float lamp_intensity = 0.02F;
    float lamp_weight_offset = 1.02F;
    /// The initial haze term is haze_amplitude * (haze_sine_offset + sin(hour angle - centre)) of the median skylight.
    float haze_amplitude = 0.2F;
    float haze_sine_offset = 0.3F;
    /// Damping of the sky curve and the sky terms, in sunny bins and in the others.
    float sunny_sky_damping = 30;
    float sunless_sky_damping = 0.01F;
    /// Damping of the sun curve.
    float sun_damping = 0.1F;
    /// Ridge toward 0 on the sun and glow terms.
    float term_ridge = 0.02F;
    /// Divided by the squared intensity of sky + sun, an absolute precision added for the sun curve and the sun terms.
    /// It suppresses values that few samples support.
    float sun_prior_precision = 0.45F;
    /// Smallest factor by which one iteration scales the sky curve.
    float min_sky_scale = 0.3F;
};

/// Fits the curves of the sun and glow terms to the residual that the paper's two curves leave in the sample pixels.
/// It minimises the energy of fit_weights, summed over those pixels, by alternating fit_weights with a damped
/// Gauss-Newton step on each bin's curves. In sunny bins the sky curves are damped strongly, so that the separation
/// obtained from the shadows is not traded for a lower residual. `scene` provides the shadows.
/// Advances `progress` by one step per iteration.
[[nodiscard]] IlluminationCurves fit_extra_terms(const BinnedSequence& sequence, IlluminationCurves curves,
                                                 const SurfaceMaps& surfaces, const scene::TimelapseScene& scene,
                                                 ProgressRange progress, const ExtraTermOptions& options,
                                                 const WeightFitOptions& weight_options,
                                                 const ObservationModelOptions& model);

}  // namespace lume::timelapse
