#include "analysis/stereo/eye_order.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "engine/math/statistics.h"

namespace lume::stereo {
namespace {

/// Adds one vote for each run [begin, end) of inconsistent pixels whose length matches the disparity jump across it.
void add_occlusion_votes(const Image<Rgb8>& image, const Image<float>& disparity,
                         const Image<std::uint8_t>& consistency_mask, analysis::Eye eye, const EyeOrderOptions& options,
                         EyeOrderTally& tally) {
    const int flank = options.flank_width_px;
    const auto sign = static_cast<float>(analysis::get_disparity_sign(eye));
    for (int y = 0; y < image.height(); ++y) {
        const auto compute_mean_colour = [&](int begin_x, int end_x) {
            glm::vec3 sum(0);
            for (int x = begin_x; x < end_x; ++x) sum += image(x, y);
            return sum / static_cast<float>(end_x - begin_x);
        };
        for (int begin = flank + 1, end = 0; begin < image.width(); begin = std::max(begin, end) + 1) {
            if (consistency_mask(begin, y) != 0 || consistency_mask(begin - 1, y) == 0) continue;
            for (end = begin; end < image.width() && consistency_mask(end, y) == 0;) ++end;
            if (end + flank >= image.width()) break;
            const float jump = sign * (disparity(begin - 1, y) - disparity(end, y));
            const float tolerance = options.length_tolerance_px + jump / options.length_tolerance_divisor;
            if (jump < options.min_jump_px || std::abs(jump - static_cast<float>(end - begin)) > tolerance) continue;
            const glm::vec3 run_colour = compute_mean_colour(begin, end);
            const float left_distance = glm::distance(run_colour, compute_mean_colour(begin - flank - 1, begin - 1));
            const float right_distance = glm::distance(run_colour, compute_mean_colour(end + 1, end + flank + 1));
            tally.add_vote(sign * (left_distance - right_distance) /
                           (left_distance + right_distance + options.colour_distance_offset));
        }
    }
}

EyeOrderTally collect_ground_votes(const Image<float>& disparity, const Image<std::uint8_t>& consistency_mask,
                                   const EyeOrderOptions& options) {
    const int baseline = std::max(1, static_cast<int>(options.ground_baseline_fraction * disparity.height()));
    EyeOrderTally tally;
    for (int y = baseline; y < disparity.height(); ++y) {
        for (int x = 0; x < disparity.width(); ++x) {
            if (consistency_mask(x, y) == 0 || consistency_mask(x, y - baseline) == 0) continue;
            const float difference = disparity(x, y) - disparity(x, y - baseline);
            tally.add_vote(std::clamp(options.ground_vote_per_px * difference, -1.0F, 1.0F));
        }
    }
    return tally;
}

}  // namespace

EyeOrderVotes collect_eye_order_votes(const StereoPair& images, const RawPairDisparity& raw,
                                      const EyeOrderOptions& options) {
    EyeOrderVotes votes{.ground = collect_ground_votes(raw.eyes[analysis::kLeft].disparity,
                                                       raw.consistency_masks[analysis::kLeft], options)};
    for (const analysis::Eye eye : analysis::kEyes) {
        add_occlusion_votes(images[eye], raw.eyes[eye].disparity, raw.consistency_masks[eye], eye, options,
                            votes.occlusion);
    }
    return votes;
}

float compute_eye_order_score(const EyeOrderVotes& votes, std::span<const PointMatch> inliers,
                              const EyeOrderOptions& options) {
    const auto compute_mean_vote = [&](const EyeOrderTally& tally) {
        return tally.sum / (tally.count + options.prior_vote_count);
    };
    const std::vector<float> disparities = math::transform_to_vector(
        inliers, [](const PointMatch& match) { return match[analysis::kLeft].x - match[analysis::kRight].x; });
    const float sign_vote = (math::compute_quantile(disparities, options.sign_low_quantile) > 0 ? 1.0F : 0.0F) -
                            (math::compute_quantile(disparities, options.sign_high_quantile) < 0 ? 1.0F : 0.0F);
    return options.occlusion_weight * compute_mean_vote(votes.occlusion) +
           options.ground_weight * compute_mean_vote(votes.ground) + options.sign_weight * sign_vote;
}

}  // namespace lume::stereo
