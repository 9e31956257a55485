#pragma once

#include "analysis/timelapse/illumination/observation_model.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/shade_prior/airlight.h"
#include "analysis/timelapse/shade_prior/shade_estimate.h"
#include "analysis/timelapse/shade_prior/sun_classifier.h"

namespace lume::timelapse {

/// The test that distinguishes twilight and overcast from sunshine in which no shadow edge happens to move.
struct SunlessBinOptions {
    /// Uncrossed pixels above these log odds are the probes of the test.
    float min_probe_log_odds = 2;
    int min_probe_count = 16;
    /// A bin is sunny if the probes' median keeps more than this fraction of the mean log contrast.
    float min_contrast_fraction = 0.6F;
    /// It must also keep this log contrast. Under a weak sun, the probes may be bright surfaces in shadow.
    float min_log_contrast = 0.9F;
    /// This many independent sunless samples measure the skylight image, and reduce the prior's weight to 0.
    float sufficient_sample_count = 4;
};

struct ShadePriorOptions {
    ProfileSummaryOptions summary;
    AirlightOptions airlight;
    SunClassifierOptions classifier;
    SunlessBinOptions sunless_bins;
    /// Shorter footage gets no prior.
    int min_slice_count = 6;
    /// Over a long day, the shape of a profile shows whether it is lit more reliably than its colour does. The prior's
    /// weight therefore falls from 1 to 0 between these durations and, since footage may have no timestamps, between
    /// these fractions of crossed ground.
    float long_duration_hours = 7;
    float sufficient_duration_hours = 9;
    float high_crossed_fraction = 0.55F;
    float sufficient_crossed_fraction = 0.7F;
    /// The classifier is trained on about this many pixels.
    int training_pixel_count = 40009;
    /// Bound of a pixel's own log odds, so that one colour does not outvote its surface.
    float max_log_odds = 3;
    /// Gain of the log odds after smoothing, which averages them toward 0.
    float log_odds_gain = 1.5F;
    /// The distance over which a uniform surface is smoothed, as a fraction of the longer image side.
    float smoothing_radius_fraction = 0.012F;
    /// The difference of mean colours, in 8-bit codes, that weakens a link between neighbours by 1/e.
    float link_sigma_codes = 12;
    int smoothing_iteration_count = 3;
    /// The local density of crossed pixels at which their measured contrast and the predicted one count equally.
    float contrast_prior_density = 0.05F;
    /// Scale and lower bound of the predicted log contrast. Crossings are detected by their contrast, so the training
    /// pixels overestimate it.
    float contrast_scale = 0.85F;
    float min_log_contrast = 0.4F;
    /// Lower bound of the skylight after the intensity offset is subtracted, as a fraction of its value before.
    float min_offset_fraction = 0.3F;
};

/// Estimates the skylight image of footage that seldom or never shows the scene without sun. The profile of a pixel
/// that is always lit, or never lit, does not tell which it is, and Sunkavalli et al. 2007 (section 4) assume that
/// every pixel is shadowed for a fifth of the time. Here the pixels that a shadow edge crosses supply the information:
///  1. The airlight is removed, which leaves distant shadows as deep as near ones.
///  2. The crossed pixels train a SunClassifier, which gives every other pixel its log odds of being lit.
///  3. The log odds, and the crossed pixels' deviations from the predicted contrast, are smoothed along surfaces.
///  4. A lit pixel's skylight is its colour divided by that contrast.
/// `curves` are the initial curves with their sunny flags. Their sun comes from crossed pixels alone, so it is restored
/// in the bins where the other pixels show that it shines.
[[nodiscard]] ShadePrior estimate_shade_prior(const BinnedSequence& sequence, IlluminationCurves& curves,
                                              const ObservationModelOptions& model, const ShadePriorOptions& options);

}  // namespace lume::timelapse
