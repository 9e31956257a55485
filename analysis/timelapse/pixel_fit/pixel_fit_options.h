// Tuned constants of the per-pixel solver. Intensities are linear, with 1 for white. "Evidence" is the gain of
// labelling one bin lit instead of shadowed: an unambiguous bin has +-0.5. "Energy" is -2 log probability.
#pragma once

#include "analysis/timelapse/illumination/observation_model.h"

namespace lume::timelapse {

/// Precisions (inverse variances) of the prior for a pixel whose neighbours are unknown.
struct GlobalPriorOptions {
    /// Per square radian.
    float shift_precision = 1;
    /// Of the tangent of the tilt.
    float tan_tilt_precision = 2;
    /// Of the log skylight intensity.
    float log_skylight_precision = 6;
    /// Of each sky term's weight.
    float sky_term_precision = 0.6F;
};

/// Measurements of an appearance profile that precede any fit. A "step" is (b - a) / (b + a) for the sky-normalised
/// intensities a and b of consecutive bins.
struct ProfileAnalysisOptions {
    /// Relative weight of a channel that may be clipped.
    float clipped_weight = 0.1F;
    /// Fraction of the intensity in a channel's variance that comes from the mean of the channels. Compression couples
    /// their errors.
    float channel_coupling = 0.5F;
    /// Step, beyond the pixel's flicker, at which jump evidence starts.
    float min_jump_step = 0.07F;
    /// Further step over which jump evidence rises to its maximum.
    float jump_step_range = 0.2F;
    /// Evidence per unit of step.
    float jump_evidence_gain = 4;
    /// Consecutive bins span a gap in the footage if the cosine of their hour angle difference is below this.
    float gap_cosine = 0.9F;
    /// A step is discounted by this times the relative change of the sun-to-sky ratio, which indicates cloud.
    float cloud_discount = 5;
    /// Largest step that one bin adds to the flicker estimate.
    float max_flicker_step = 0.15F;
    /// Iterations of the trimmed mean that initialises the skylight.
    int skylight_iteration_count = 3;
    /// That mean keeps bins below this multiple of the previous mean.
    float skylight_trim_factor = 1.05F;
    /// Relative weight in that mean of daylight bins without sun, which are known to be shadowed.
    float sunless_weight = 10;
};

/// The initial labelling "lit where bright".
struct InitialLabelOptions {
    /// Change of declination that starts a new season, in degrees.
    float season_tolerance_degrees = 5;
    /// A lit bin exceeds the skylight by this fraction of the season's peak excess, which interreflection does not.
    float min_peak_fraction = 0.4F;
    /// A lit bin also exceeds the skylight by this fraction of the sunlight that the curves predict.
    float min_sunlight_fraction = 0.25F;
    /// Bounds of that second threshold, as fractions of the skylight.
    float min_relative_excess = 0.2F;
    float max_relative_excess = 0.5F;
    /// Difference in evidence between a bin above both thresholds and one below.
    float brightness_evidence = 0.3F;
};

/// The cost of a change of label between consecutive bins.
struct TransitionCostOptions {
    /// In evidence, for `reference_bin_count` daylight bins and no flicker.
    float base_cost = 0.14F;
    float reference_bin_count = 60;
    /// The cost grows with this power of the daylight bin count, because bins share their errors.
    float bin_count_exponent = 0.8F;
    /// Bounds of the bin count in that power.
    float min_bin_count = 40;
    float max_bin_count = 160;
    /// Flicker, as a step, that doubles the cost.
    float reference_flicker = 0.05F;
    /// Largest factor by which flicker raises the cost.
    float max_flicker_factor = 5;
};

/// The evidence of each bin for given factors.
struct UnaryCostOptions {
    /// Lower bound of the shading, so that a surface estimated to face away can still be labelled lit.
    float min_shading = 0.3F;
    /// Normalised squared sunlight at which the confidence in a bin's sun fraction is 0.5.
    float half_confidence_signal = 12;
    /// Growth of an outlier's loss of confidence per unit of normalised squared sunlight.
    float outlier_signal_gain = 0.02F;
    /// Normalised squared residual that halves a bin's jump evidence.
    float jump_outlier_threshold = 60;
    /// Evidence for shadow per unit of negative shading, and its upper bound.
    float backface_evidence_gain = 4;
    float max_backface_evidence = 0.3F;
    /// A pixel's haze factor is clamp(haze_intercept - haze_slope * sunlight-to-skylight ratio, 0, 1).
    float haze_intercept = 3;
    float haze_slope = 4;
    /// Evidence for sun at a haze factor of 1.
    float haze_evidence = 0.1F;
    /// That evidence is complete at a shading of 1 / haze_shading_gain.
    float haze_shading_gain = 3;
    /// Weights of the 3x3 filter on the evidence. A confident shadow one pixel wide outweighs its neighbours, while an
    /// isolated or ambiguous pixel follows them.
    float centre_weight = 0.52F;
    float side_weight = 0.105F;
    float corner_weight = 0.056F;
    /// The measured sun fraction replaces the binary label completely at a confidence of 1 / sun_fraction_gain.
    float sun_fraction_gain = 1.3F;
};

/// The energy that ranks the solutions from different initial labellings.
struct PixelEnergyOptions {
    /// Normalised squared residual at which the pseudo-Huber loss turns from quadratic to linear.
    float huber_threshold = 4;
    /// Extra energy of a gradual transition; an abrupt one costs 1.
    float gradual_transition_energy = 8;
    /// A transition is gradual by clamp(gradual_intercept - gradual_slope * change of sun fraction, 0, 1).
    float gradual_intercept = 2;
    float gradual_slope = 3;
    /// Above this daylight bin count, transition energies fall in inverse proportion to it.
    float transition_bin_count = 160;
    /// Energy of being shadowed all day.
    float shadow_energy = 4;
    /// Extra energy of being shadowed all day with no abrupt transition.
    float transitionless_shadow_energy = 40;
    /// Independent samples of daylight without sun that cancel that extra energy.
    float sufficient_sunless_samples = 8;
    /// Relative increase of both shadow energies at a haze factor of 1.
    float haze_shadow_gain = 3;
    /// Bounds of the log skylight's deviation from its prior mean.
    float min_log_skylight_deviation = -1.4F;
    float max_log_skylight_deviation = 2;
};

/// The Gauss-Newton step on a pixel's factors for given labels.
struct FactorRegressionOptions {
    /// Relative weight of daylight bins without sun, which are known to be shadowed.
    float sunless_weight = 2;
    /// Fraction of weight lost by a bin next to a transition, which may be partly lit.
    float transition_discount = 0.4F;
    /// Lower bound of the shading when counting strongly lit samples.
    float min_counted_shading = 0.2F;
    /// Strongly lit independent samples at which the priors on shift and tilt are weakest.
    float sufficient_lit_samples = 7;
    /// Strongly lit independent samples at which shift and tilt are reported with their full precision. It is higher,
    /// because a reported estimate also moves the neighbours.
    float sufficient_reported_lit_samples = 28;
    /// Lower bound of the root of the confidence in shift and tilt, from 0 to 1.
    float min_shift_confidence = 0.1F;
    /// Precision of the prior that gives sunlight the chromaticity of skylight.
    float tint_precision = 30;
    /// Bounds of each channel's ratio of sunlight chromaticity to skylight chromaticity.
    float min_tint = 0.25F;
    float max_tint = 4;
    /// Smallest factor by which one step scales the skylight, and one channel of either image.
    float min_skylight_scale = 0.15F;
    float min_channel_scale = 0.05F;
    /// Bounds of the sunlight-to-skylight ratio.
    float min_ratio = 0.05F;
    float max_ratio = 30;
    /// Largest magnitudes of a sky term's weight and of the tangent of the tilt.
    float max_sky_term_weight = 4;
    float max_tan_tilt = 4;
    /// Upper bound of the reported precision of the log skylight.
    float max_log_skylight_precision = 20;
};

/// The published shadow estimator (Sunkavalli et al. 2007, section 4).
struct ShadowThresholdOptions {
    /// Quantile of a profile taken as its shadow intensity: the median of the darkest 20%.
    double shadow_quantile = 0.1;
    /// The paper's k: a bin is lit above this multiple of the shadow intensity.
    float threshold_factor = 1.5F;
    /// Support and spatial standard deviation of the bilateral filter.
    int filter_diameter_pixels = 5;
    double filter_sigma_pixels = 1.5;
};

/// How the ShadePrior enters the fit of a pixel. Every value is multiplied by the prior's weight.
struct ShadePriorGains {
    /// Precision of the log skylight in the regression, for a pixel whose separation is certain.
    float regression_precision = 40;
    /// Precision of the log skylight in the energy.
    float energy_precision = 10;
    /// The part of an uncrossed pixel's evidence that its lit probability replaces.
    float evidence_fraction = 0.7F;
    /// Energy of shadow throughout, for an uncrossed pixel, per unit of lit probability above one half.
    float label_energy = 60;
};

struct PixelFitOptions {
    ObservationModelOptions observation_model;
    GlobalPriorOptions global_prior;
    ShadePriorGains shade_prior;
    ProfileAnalysisOptions profile;
    InitialLabelOptions initial_labels;
    TransitionCostOptions transition_cost;
    UnaryCostOptions unary_cost;
    PixelEnergyOptions energy;
    FactorRegressionOptions regression;
    ShadowThresholdOptions shadow_threshold;
    /// Alternations from the labelling "lit where bright", for a cold and for a warm start.
    int cold_start_iteration_count = 4;
    int warm_start_iteration_count = 2;
    /// Alternations from the labellings "always lit" and "never lit".
    int always_lit_iteration_count = 2;
    int never_lit_iteration_count = 1;
    /// Gauss-Newton steps, before the final one, when the labels are given.
    int fixed_label_iteration_count = 3;
};

}  // namespace lume::timelapse
