#pragma once

#include <span>

#include "analysis/shapetime/segmentation/background_comparison.h"

namespace lume::shapetime {

/// Completes a stationary body, which is otherwise detected only where it moves slightly. Its "protrusion" is the
/// horizontal top-hat transform of the plate's disparity. Floors and walls have none, so a body cannot spread onto
/// them.
struct BodyCompletionOptions {
    /// The analysis runs at this image width; the filter sizes are in those pixels.
    double analysis_width_px = 160;
    int median_filter_size_px = 5;
    int erosion_radius_px = 2;
    /// The top-hat's radius is the image width divided by this.
    int top_hat_radius_divisor = 3;
    /// The detected foreground must have a mean protrusion of at least the full image width divided by this.
    double min_protrusion_divisor = 100;
    /// Connected components are formed from the pixels above this fraction of that mean.
    double protrusion_fraction = 0.6;
    /// A component is a body if more than this fraction of it is detected foreground.
    float min_detected_fraction = 0.15F;
    /// The minimum evidence that a body's pixels receive.
    float evidence = 12;
};

/// Evidence is in unary cost units.
struct StaticForegroundOptions {
    /// Evidence for each unit of the AppearanceModel's log odds.
    float evidence_per_log_odds = 2.5F;
    /// The weight of the disparity log odds, from the plate's sigma in pixels.
    LinearRamp disparity_weight{4, 1};
    /// Evidence for the subject from full dynamic texture, and a priori.
    float dynamic_texture_evidence = 38;
    float prior_evidence = 3;

    /// Evidence for the background where nothing passes in front of the plate: moving shadows also change the plate.
    float unoccluded_evidence = 16;
    /// Its weight, from the local mean (0 to 255) of the union of the layers' BackgroundComparison::in_front.
    LinearRamp unoccluded{40, 0};
    /// The radius of that mean is 1 + the image height divided by this.
    int occlusion_radius_divisor = 30;

    /// Evidence for the background from uncertain depth, which is usually a strip that the other camera cannot see.
    float uncertain_depth_evidence = 6;
    /// Its weight, from the plate's sigma in pixels.
    LinearRamp uncertain_depth{2, 4};

    /// Evidence for the background where all samples agree with the plate; 0 at `min_support_fraction` of them.
    float support_evidence = 12;
    float min_support_fraction = 0.2F;

    BodyCompletionOptions body;
};

/// Detects where the plate shows not background but the farthest position of the subject, as on water or on a body that
/// never leaves. Returns the encoded subject evidence there, and 0 elsewhere. `dynamic_texture` is the result of
/// detect_dynamic_texture().
[[nodiscard]] Mask detect_static_foreground(const Mask& dynamic_texture, const BackgroundModel& background,
                                            const AppearanceModel& appearance,
                                            std::span<const BackgroundComparison> comparisons,
                                            analysis::VolumeBuffer& memory,
                                            const SegmentationOptions& segmentation_options,
                                            const StaticForegroundOptions& options);

}  // namespace lume::shapetime
