#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/scene/container/archive.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::scene {

/// The manifest's "kind" value.
inline constexpr const char* kShapeKind = "shapetime";

/// Adds the parts of `scene` to `archive` and returns its manifest. Throws if `scene` is invalid.
[[nodiscard]] nlohmann::json write_scene_parts(const ShapeScene& scene, Archive& archive);
/// Inverts write_scene_parts(). Throws if `manifest` or a part is invalid.
[[nodiscard]] ShapeScene read_shape_scene(const Archive& archive, const nlohmann::json& manifest);

}  // namespace lume::scene
