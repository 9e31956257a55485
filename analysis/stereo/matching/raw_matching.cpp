#include "analysis/stereo/matching/raw_matching.h"

#include <cmath>
#include <opencv2/core/fast_math.hpp>

#include "engine/core/parallel.h"

namespace lume::stereo {

analysis::Stereo<ImageDescriptors> compute_pair_descriptors(const RectifiedPair& pair,
                                                            const StereoDescriptorOptions& options) {
    analysis::Stereo<ImageDescriptors> descriptors;
    parallel_for(
        2, [&](int eye) { descriptors[eye] = compute_descriptors(pair.images[eye], pair.valid_masks[eye], options); });
    return descriptors;
}

Image<std::uint8_t> check_left_right_consistency(const RectifiedPair& pair, const analysis::Stereo<RawDisparity>& raw,
                                                 analysis::Eye eye, float tolerance_px) {
    const analysis::Eye other = analysis::get_other_eye(eye);
    const auto sign = static_cast<float>(analysis::get_disparity_sign(eye));
    Image<std::uint8_t> mask(raw[eye].disparity.size());
    const int width = mask.width();
    for (int y = 0; y < mask.height(); ++y) {
        const float* disparity = &raw[eye].disparity(0, y);
        const float* other_disparity = &raw[other].disparity(0, y);
        const std::uint8_t* valid = &pair.valid_masks[eye](0, y);
        const std::uint8_t* other_valid = &pair.valid_masks[other](0, y);
        std::uint8_t* mask_row = &mask(0, y);
        for (int x = 0; x < width; ++x) {
            const int other_x = cvRound(static_cast<float>(x) + sign * disparity[x]);
            if (other_x < 0 || other_x >= width) continue;
            const int is_consistent = std::abs(other_disparity[other_x] - disparity[x]) <= tolerance_px ? 1 : 0;
            mask_row[x] = static_cast<std::uint8_t>(is_consistent * (valid[x] & other_valid[other_x]));
        }
    }
    return mask;
}

RawPairDisparity compute_raw_disparities(const RectifiedPair& pair, DisparityRange range, float regularisation,
                                         StereoMatcher& matcher, const RawMatchingOptions& options) {
    const analysis::Stereo<ImageDescriptors> descriptors = compute_pair_descriptors(pair, options.descriptors);
    DisparitySearch search{range, options.cost, options.penalties};
    SgmPenalties& penalties = search.penalties;
    penalties.jump_at_edge += cvRound(regularisation * static_cast<float>(penalties.jump - penalties.jump_at_edge));
    RawPairDisparity result;
    for (const analysis::Eye eye : analysis::kEyes) result.eyes[eye] = matcher.match_eye(descriptors, eye, search, {});
    for (const analysis::Eye eye : analysis::kEyes) {
        result.consistency_masks[eye] =
            check_left_right_consistency(pair, result.eyes, eye, options.consistency_tolerance_px);
    }
    return result;
}

}  // namespace lume::stereo
