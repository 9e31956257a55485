#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/shapetime/segmentation/background_comparison.h"
#include "analysis/shapetime/segmentation/background_model.h"
#include "analysis/shapetime/segmentation/static_foreground.h"

namespace lume::shapetime {

/// Selects the pixels on which the AppearanceModel is trained.
struct AppearanceTrainingOptions {
    AppearanceOptions model;
    /// The approximate number of training pixels along the image's longer side.
    int grid_size = 200;
    /// The disparity histogram spans these quantiles of all disparities, sampled at this stride in pixels.
    double min_disparity_quantile = 0.01;
    double max_disparity_quantile = 0.999;
    std::size_t disparity_sample_stride = 97;
    /// A layer's pixel is a subject sample if it has at least this evidence, in unary cost units.
    float min_subject_evidence = 13;
    /// The plate's pixel is a background sample if its support exceeds `min_background_support`, and either no layer is
    /// a subject sample there or support + `support_margin` exceeds the number of layers that are not.
    float min_background_support = 0.9F;
    float support_margin = 1.5F;
};

struct SubjectMaskOptions {
    BackgroundComparisonOptions comparison;
    AppearanceTrainingOptions appearance;
    StaticForegroundOptions static_foreground;
    SegmentationOptions segmentation;

    /// Evidence, in unary cost units, for each unit of the AppearanceModel's colour log odds.
    float evidence_per_log_odds = 2.5F;
    /// Up to `max_trim_px` of the outline are removed where the colour distance from the plate is below
    /// `trim_distance_fraction` of its 3x3 maximum.
    int max_trim_px = 2;
    double trim_distance_fraction = 0.5;
    int median_filter_size_px = 3;
    /// A component is small if it has fewer pixels than the image area divided by this.
    std::size_t small_component_divisor = 300;
    /// A small component is removed if less than 1 / `in_front_divisor` of it is in front of the plate.
    std::size_t in_front_divisor = 4;
    /// The radius of the box filter on the background rank.
    int rank_filter_radius_px = 1;
    /// The background rank is 0 within this distance of the subject, so that a layer also supplies the background next
    /// to its subject, including the trimmed soft edge.
    int subject_margin_px = 3;
};

/// Returns a ShapeLayer alpha plane for each of `frames`: 255 on the subject, and the background rank elsewhere. This
/// automates the masks that Freeman & Zhang 2002 drew by hand (section 3).
///
/// A pixel is subject if it is nearer than the plate or differs from it in colour, other than by a shadow. Where no
/// layer shows a static background, as in waves or behind a body that never leaves, it is subject in every layer. Also
/// refines `background` with the subject's colours. `dynamic_texture` is the result of detect_dynamic_texture().
[[nodiscard]] std::vector<Mask> compute_subject_masks(std::span<const RgbdFrame> frames, const Mask& dynamic_texture,
                                                      BackgroundModel& background,
                                                      const BackgroundOptions& background_options,
                                                      const SubjectMaskOptions& options);

}  // namespace lume::shapetime
