#pragma once

#include <filesystem>
#include <span>
#include <variant>

#include "engine/core/files.h"
#include "engine/scene/shapetime/shape_scene.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::scene {

using Scene = std::variant<TimelapseScene, ShapeScene>;

inline constexpr int kSceneFormatVersion = 2;

/// Returns the content of a .lume file. Throws if `scene` is invalid, so that it could not be decoded again.
[[nodiscard]] Bytes encode_scene(const Scene& scene);
/// Decodes the content of a .lume file. Throws an Error that starts with `file_name` unless it is complete and valid.
[[nodiscard]] Scene decode_scene(std::span<const std::uint8_t> bytes, const std::string& file_name);

void save_scene(const Scene& scene, const std::filesystem::path& file);
[[nodiscard]] Scene load_scene(const std::filesystem::path& file);

/// Returns whether `file` starts with the ZIP signature, regardless of its extension.
[[nodiscard]] bool has_scene_signature(const std::filesystem::path& file);

}  // namespace lume::scene
