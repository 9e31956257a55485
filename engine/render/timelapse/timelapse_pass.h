#pragma once

#include <memory>

#include "engine/render/scene_pass.h"
#include "engine/scene/timelapse/timelapse_scene.h"
#include "shaders/shared/timelapse_gloss.h"

namespace lume::render {

/// Creates the pass that renders a factored time-lapse. `commands` and `scene` must outlive it.
[[nodiscard]] std::unique_ptr<ScenePass> make_scene_pass(gpu::CommandList& commands,
                                                         const scene::TimelapseScene& scene);

/// Converts the gloss settings to the parameters of shared::compute_glossy_shading.
[[nodiscard]] shared::GlossUniforms make_gloss_uniforms(const scene::TimelapseScene& scene,
                                                        const settings::Settings& settings);

}  // namespace lume::render
