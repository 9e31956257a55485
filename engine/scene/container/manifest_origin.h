#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/scene/scene_origin.h"

namespace lume::scene {

inline constexpr const char* kManifestPart = "manifest.json";

/// Sets the "origin" key of `manifest`, unless `origin` is empty. Throws unless there is one ID per frame.
void write_manifest_origin(const SceneOrigin& origin, nlohmann::json& manifest);
/// The result is empty if `manifest` has no "origin" key. Throws if that key is invalid.
[[nodiscard]] SceneOrigin read_manifest_origin(const nlohmann::json& manifest);

}  // namespace lume::scene
