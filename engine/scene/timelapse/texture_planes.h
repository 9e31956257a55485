#pragma once

#include "engine/scene/container/archive.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::scene {

/// Splits the textures of `scene` losslessly into planes that compress well, and adds them to `archive`.
void write_textures(const TimelapseScene& scene, Archive& archive);

/// Inverts write_textures() for textures of `size`. `scene.shadow_spans` must already have one element per span.
void read_textures(const Archive& archive, Size size, TimelapseScene& scene);

}  // namespace lume::scene
