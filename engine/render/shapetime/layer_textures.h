#pragma once

#include "engine/gpu/command_list.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::render {

/// The layers of one view as array textures at the size of a shading grid.
struct ShapeLayerTextures {
    /// sRGB-encoded colour; alpha is the subject mask and background rank of ShapeLayer.
    gpu::Texture colours;
    /// Disparity codes, whose two lowest bits are replaced by shared::kUnknownDepthFlag and shared::kSilhouetteFlag.
    gpu::Texture disparities;
};

/// Uploads every layer of `view` at `grid_size`. Colour is averaged; alpha and disparity are point-sampled.
[[nodiscard]] ShapeLayerTextures upload_shape_layers(gpu::CommandList& commands, const scene::ShapeView& view,
                                                     Size grid_size);

/// Point-samples the layer assignment `labels` into `texture`, which is recreated unless it has `grid_size`.
void upload_shape_labels(gpu::CommandList& commands, const scene::LayerAssignment& labels, Size grid_size,
                         gpu::Texture& texture);

}  // namespace lume::render
