#pragma once

#include <vector>

#include "engine/scene/export_files.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::scene {

/// Lists the files that export `scene`: the sky mask and the skylight and sunlight images (PNG), the shift and normal
/// maps (PFM), and the basis curves and the lobe (CSV).
[[nodiscard]] std::vector<ExportedLayer> list_exported_layers(const TimelapseScene& scene);

}  // namespace lume::scene
