#pragma once

#include <vector>

#include "engine/scene/export_files.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::scene {

/// Lists the files that export `scene`: per view, the layer assignments (PNG), and each layer's image and mask (PNG)
/// and disparity and sigma (PFM, in pixels).
[[nodiscard]] std::vector<ExportedLayer> list_exported_layers(const ShapeScene& scene);

}  // namespace lume::scene
