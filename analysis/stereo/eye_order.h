#pragma once

#include <span>

#include "analysis/stereo/matching/raw_matching.h"
#include "analysis/stereo/rectification/corner_matches.h"

namespace lume::stereo {

/// Three cues tell whether the eyes are swapped. Pixels are those of the matched images.
struct EyeOrderOptions {
    /// Occlusion cue: the half-occluded run beside a foreground object belongs to the background and has its colour.
    /// With swapped eyes it resembles the side with the larger disparity instead. This is its weight in the score.
    float occlusion_weight = 5;
    /// The width of the windows on either side of a run, whose mean colours are compared with the run's.
    int flank_width_px = 3;
    /// The smallest disparity jump across a run that counts as an occlusion.
    float min_jump_px = 1.5F;
    /// A run's length must be within `length_tolerance_px` + jump / `length_tolerance_divisor` of the jump.
    float length_tolerance_px = 2;
    float length_tolerance_divisor = 3;
    /// Added to the sum of the two colour distances, in 8-bit steps, so that low contrast gives a weak vote.
    float colour_distance_offset = 10;

    /// Ground cue: disparity grows toward the bottom of the image, because objects stand on a ground plane.
    float ground_weight = 2;
    /// The vertical distance between compared pixels, as a fraction of the image height.
    double ground_baseline_fraction = 0.125;
    /// The vote per pixel of disparity difference, before it is clamped to [-1, 1].
    float ground_vote_per_px = 2;

    /// Sign cue: parallel cameras give only positive disparities. Many rigs converge or shift their images, so its
    /// weight is low.
    float sign_weight = 0.4F;
    /// The quantiles of the corner disparities that must be positive, or negative, for the sign cue to apply.
    double sign_low_quantile = 0.05;
    double sign_high_quantile = 0.95;

    /// The number of zero votes added to the first two cues, which keeps them near 0 while votes are few.
    float prior_vote_count = 100;
};

/// Votes from -1 (swapped) to 1 (correct order).
struct EyeOrderTally {
    float sum = 0;
    float count = 0;

    void add_vote(float vote) { *this += {vote, 1}; }
    void operator+=(const EyeOrderTally& other) {
        sum += other.sum;
        count += other.count;
    }
};

struct EyeOrderVotes {
    EyeOrderTally occlusion;
    EyeOrderTally ground;

    void operator+=(const EyeOrderVotes& other) {
        occlusion += other.occlusion;
        ground += other.ground;
    }
};

[[nodiscard]] EyeOrderVotes collect_eye_order_votes(const StereoPair& images, const RawPairDisparity& raw,
                                                    const EyeOrderOptions& options);

/// Returns the weighted sum of the cues: positive if the eyes are in the correct order, negative if they are swapped.
/// A magnitude of 1 is strong evidence.
[[nodiscard]] float compute_eye_order_score(const EyeOrderVotes& votes, std::span<const PointMatch> inliers,
                                            const EyeOrderOptions& options);

}  // namespace lume::stereo
