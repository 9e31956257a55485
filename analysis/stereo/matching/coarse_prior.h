#pragma once

#include <vector>

#include "analysis/stereo/matching/raw_matching.h"

namespace lume::stereo {

struct CoarsePriorOptions {
    /// The coarse images' size relative to the rectified images.
    float scale = 0.4F;
    /// The prior's interval spans the coarse disparities within this radius, in coarse pixels,
    int interval_radius_px = 1;
    /// and this many full-resolution levels more at each end.
    double interval_margin_levels = 5;
    /// The cost outside the interval is `base_penalty` + `regularisation_penalty` * regularisation.
    float base_penalty = 3;
    float regularisation_penalty = 4;
    /// A strip's band is computed from its own coarse rows and this many more on each side.
    int band_margin_rows = 2;
    /// A strip searches the whole range unless more than this fraction of those pixels is consistent.
    double band_min_consistent_fraction = 1.0 / 3;
    /// This many extreme pixels at each end of a strip's disparities are discarded as mismatches.
    double band_outlier_count = 6;
    /// A band is widened at each end by this many levels,
    int band_margin_levels = 4;
    /// plus this fraction of the whole range.
    double band_margin_fraction = 0.0625;
};

struct CoarsePrior {
    /// For DisparitySearch::bands. A floor spans many levels, but only a few in any one strip of rows.
    std::vector<DisparityRange> bands;
    analysis::Stereo<DisparityPrior> eyes;
};

/// Matches a downsampled copy of `pair`, to guide the full-resolution search. Coarse matching is robust to noise and
/// repetitive texture but misses thin structures. The prior is therefore weak, and a band excludes no disparity that
/// occurs anywhere in its rows. `regularisation` is that of compute_raw_disparities().
[[nodiscard]] CoarsePrior compute_coarse_prior(const RectifiedPair& pair, DisparityRange range, float regularisation,
                                               StereoMatcher& matcher, const RawMatchingOptions& matching_options,
                                               const CoarsePriorOptions& options);

}  // namespace lume::stereo
