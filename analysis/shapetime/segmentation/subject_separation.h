#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "analysis/shapetime/segmentation/background_model.h"
#include "analysis/shapetime/segmentation/depth_repair.h"
#include "analysis/shapetime/segmentation/dynamic_texture.h"
#include "analysis/shapetime/segmentation/subject_masks.h"
#include "analysis/shapetime/view_input.h"

namespace lume::shapetime {

struct SubjectSeparationOptions {
    /// Larger images are segmented at about this many pixels. At higher resolutions, lens blur weakens edges and noise
    /// resembles change.
    double target_pixel_count = 400'000;
    /// Images are downsampled only if that scales their sides by at most this factor.
    double max_downsampling_scale = 0.8;

    BackgroundOptions background;
    DynamicTextureOptions dynamic_texture;
    SubjectMaskOptions masks;
    DepthRepairOptions depth_repair;
};

/// Computes `view.masks` and repairs `view.depths` to match them. Does nothing if `view` already has masks. A single
/// layer is all subject. `gains` holds each layer's exposure gain.
void separate_subject(ViewInput& view, std::span<const glm::vec3> gains, const SubjectSeparationOptions& options);

}  // namespace lume::shapetime
