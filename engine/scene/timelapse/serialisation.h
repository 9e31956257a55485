#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/scene/container/archive.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::scene {

inline constexpr const char* kTimelapseKind = "timelapse";

/// Adds the scene's parts and returns its manifest.
[[nodiscard]] nlohmann::json write_scene_parts(const TimelapseScene& scene, Archive& archive);
[[nodiscard]] TimelapseScene read_timelapse_scene(const Archive& archive, const nlohmann::json& manifest);

}  // namespace lume::scene
