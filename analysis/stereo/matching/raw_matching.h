#pragma once

#include <cstdint>

#include "analysis/stereo/matching/stereo_matcher.h"
#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

/// The options that every run of the StereoMatcher shares.
struct RawMatchingOptions {
    StereoDescriptorOptions descriptors;
    MatchingCostOptions cost;
    SgmPenalties penalties;
    /// The two eyes' disparities are consistent if they differ by at most this.
    float consistency_tolerance_px = 0.6F;
};

/// Both eyes' raw disparities and their left-right consistency.
struct RawPairDisparity {
    analysis::Stereo<RawDisparity> eyes;
    analysis::Stereo<Image<std::uint8_t>> consistency_masks;
};

[[nodiscard]] analysis::Stereo<ImageDescriptors> compute_pair_descriptors(const RectifiedPair& pair,
                                                                          const StereoDescriptorOptions& options);

/// Returns a mask that is 255 where a pixel of `eye` and its match are both valid, and their disparities differ by at
/// most `tolerance_px`.
[[nodiscard]] Image<std::uint8_t> check_left_right_consistency(const RectifiedPair& pair,
                                                               const analysis::Stereo<RawDisparity>& raw,
                                                               analysis::Eye eye, float tolerance_px);

/// Matches both eyes with no prior. `regularisation`, from 0 to 1, raises the jump penalty at edges to that of uniform
/// regions. Thin structures need a low value, and repetitive textures a high one.
[[nodiscard]] RawPairDisparity compute_raw_disparities(const RectifiedPair& pair, DisparityRange range,
                                                       float regularisation, StereoMatcher& matcher,
                                                       const RawMatchingOptions& options);

}  // namespace lume::stereo
