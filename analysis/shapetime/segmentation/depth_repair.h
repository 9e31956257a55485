#pragma once

#include <span>

#include "analysis/shapetime/linear_ramp.h"
#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// A "pit" is a deep, narrow minimum of the subject's disparity: usually a periodic texture matched one period off.
struct DepthRepairOptions {
    /// The confidence in the plate's disparity, from its sigma in pixels.
    LinearRamp plate_confidence{2, 1.2F};

    /// Pits are detected by morphological closing at this scale, with a radius of 1 + height / `pit_radius_divisor`.
    double pit_detection_scale = 0.25;
    int pit_radius_divisor = 16;
    /// A pit is deeper, in pixels of disparity, than the image width divided by this.
    float pit_depth_divisor = 25;
    /// The confidence in a subject disparity from its sigma in pixels: outside a pit, and inside one.
    LinearRamp subject_confidence{2.5F, 1};
    LinearRamp pit_confidence{0.4F, 0.2F};
    /// The confidence from (disparity - plate disparity) / (sigma + `separation_sigma_offset_px`).
    LinearRamp separation_confidence{0.5F, 2};
    float separation_sigma_offset_px = 0.5F;
    /// A repaired sigma is at most `max_repaired_sigma_px`, plus `interpolation_sigma_px` at zero confidence.
    float max_repaired_sigma_px = 2.5F;
    float interpolation_sigma_px = 0.5F;

    /// The bilateral filter runs at this image width; its diameter and spatial sigma are in those pixels.
    double smoothing_width_px = 120;
    int smoothing_diameter_px = 9;
    double smoothing_spatial_sigma_px = 100;
    /// Disparity steps above the image width divided by this are preserved.
    float smoothing_step_divisor = 100;
    /// The largest change of a disparity by smoothing, in multiples of its sigma.
    float max_smoothing_sigmas = 0.7F;
};

/// Makes the disparities of `frames` consistent with `masks`, which are ShapeLayer alpha planes. Background pixels take
/// the disparity of `plate`. Subject pixels that were matched to the background, such as thin fingers, are interpolated
/// from the surrounding subject.
void repair_depths(std::span<RgbdFrame> frames, std::span<const Mask> masks, const analysis::DisparityMap& plate,
                   const DepthRepairOptions& options);

}  // namespace lume::shapetime
