#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "analysis/shapetime/exposure.h"
#include "analysis/shapetime/labeling/layer_assignment.h"
#include "analysis/shapetime/segmentation/subject_separation.h"
#include "analysis/shapetime/view_input.h"
#include "engine/core/progress.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

struct CompositionOptions {
    ExposureOptions exposure;
    SubjectSeparationOptions separation;
    LayerAssignmentOptions assignment;

    /// The finest quantisation of the stored disparities.
    float min_disparity_step_px = 1.0F / 64;
    /// The stride, in pixels, at which the subject's disparities are sampled.
    std::size_t subject_sample_stride = 61;
    /// ShapeScene::subject_disparity_range is the range between these quantiles of the subject's disparities.
    double subject_back_quantile = 0.05;
    double subject_front_quantile = 0.95;
    /// The assumed ratio of the image's width to the subject's depth, which sets ShapeScene::depth_per_disparity.
    float width_to_depth_ratio = 4;
};

/// Matches exposures, segments the subject and solves the layer assignment in both orders, for one or two `views`.
/// The caller fills in ShapeScene::sources. Throws Cancelled.
[[nodiscard]] scene::ShapeScene compose_scene(std::vector<ViewInput> views, ProgressRange progress,
                                              const CompositionOptions& options = {});

}  // namespace lume::shapetime
