#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "analysis/common/volume_buffer.h"
#include "analysis/shapetime/mrf/pairwise_costs.h"
#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// "Evidence" is the unary cost of background minus that of subject. It is stored in bytes with this offset.
inline constexpr float kNeutralEvidence = 128;

/// Rounds `evidence` to its stored form, with saturation.
[[nodiscard]] inline std::uint8_t encode_evidence(float evidence) {
    return static_cast<std::uint8_t>(std::min(std::max(kNeutralEvidence + evidence + 0.5F, 0.0F), 255.0F));
}

struct SegmentationOptions {
    /// The interior cost is high, so that a smooth surface is either all subject or all background.
    PairwiseCostOptions pairwise{.flat_cost = 120, .edge_cost = 12, .interior_cost = 200, .boundary_radius_px = 3};
    /// A pixel may be on a boundary if its 3x3 disparity range or its sigma exceeds these.
    double boundary_step_px = 1.5;
    double boundary_sigma_px = 2;
    int iteration_count = 3;
    /// Regions smaller than the image area divided by this are removed.
    std::size_t min_region_area_divisor = 4000;
    /// The evidence that upsample_alpha() assigns outside and inside the low-resolution subject. It is biased toward
    /// background, since a strip of background in the mask appears as a halo.
    double upsampling_background_evidence = -56;
    double upsampling_subject_evidence = 24;
};

/// Returns 255 on the subject, else 0. It minimises the MarkovField energy for two labels: the sum of `evidence` over
/// the background, plus the pairwise costs of `frame` along the outline.
[[nodiscard]] Mask segment_subject(const Mask& evidence, const RgbdFrame& frame, analysis::VolumeBuffer& memory,
                                   const SegmentationOptions& options);

/// Resizes the low-resolution ShapeLayer `alpha` to the size of `frame`, and aligns its outline with that frame's
/// edges.
[[nodiscard]] Mask upsample_alpha(const Mask& alpha, const RgbdFrame& frame, analysis::VolumeBuffer& memory,
                                  const SegmentationOptions& options);

}  // namespace lume::shapetime
