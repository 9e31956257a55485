#pragma once

#include <memory>

#include "engine/render/scene_pass.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::render {

/// Returns the pass for a shape-time scene (Freeman & Zhang 2002). It blends ShapeCompositor's composites between
/// frames, orders and eyes, and applies the colour grade. `commands` and `scene` must outlive it.
[[nodiscard]] std::unique_ptr<ScenePass> make_scene_pass(gpu::CommandList& commands, const scene::ShapeScene& scene);

}  // namespace lume::render
