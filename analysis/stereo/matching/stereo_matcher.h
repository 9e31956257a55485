#pragma once

#include <cstdint>
#include <vector>

#include "analysis/common/volume_buffer.h"
#include "analysis/stereo/matching/descriptors.h"
#include "analysis/stereo/matching/sgm_kernels.h"
#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

/// One eye's winner-takes-all result, before the left-right consistency check.
struct RawDisparity {
    /// In pixels, interpolated between levels.
    Image<float> disparity;
    /// The second-best cost minus the best.
    Image<std::uint8_t> uniqueness_margin;
    Image<std::uint8_t> cost;
};

/// A LanePrior for a whole image. Levels count from the minimum of DisparitySearch::range. The planes are padded to
/// whole tiles, or are all empty for no prior.
struct DisparityPrior {
    Image<std::uint8_t> min_level;
    Image<std::uint8_t> max_level;
    Image<std::uint8_t> penalty;
};

struct DisparitySearch {
    /// It has at most kMaxDisparityLevels levels.
    DisparityRange range;
    MatchingCostOptions cost;
    SgmPenalties penalties;
    /// The subrange to search in each strip of rows. If it is empty, every strip searches all of `range`.
    std::vector<DisparityRange> bands;
};

/// Approximately minimises, over the levels d of a rectified image,
///
///     E(d) = sum_p (C(p, d_p) + prior(p, d_p)) + sum_(p,q) V(|d_p - d_q|),
///
/// where C is the matching cost, p and q are 4-neighbours, and V is 0, P1 or P2 for a change of 0, 1 or more levels
/// (SgmPenalties). Costs are aggregated along rows, and the result along columns (the "simple tree" of Bleyer & Gelautz
/// 2008), so every pixel depends on the whole image and there are no streaks. An instance reuses its buffers.
class StereoMatcher {
public:
    [[nodiscard]] RawDisparity match_eye(const analysis::Stereo<ImageDescriptors>& pair, analysis::Eye eye,
                                         const DisparitySearch& search, const DisparityPrior& prior);

    /// Minimises E with C = 0. The result follows `prior`, and its discontinuities follow the edges of `image`.
    [[nodiscard]] Image<float> regularise_prior(const ImageDescriptors& image, const DisparitySearch& search,
                                                const DisparityPrior& prior);

private:
    analysis::VolumeBuffer volume_;
    analysis::VolumeBuffer scratch_;
};

}  // namespace lume::stereo
