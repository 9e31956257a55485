#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/media/sequence/frame_source.h"
#include "engine/media/stereo/stereo_frame_source.h"
#include "engine/scene/scene.h"

namespace lume::project {

/// SceneOrigin::fingerprint of a scene of this input. It decodes no frame, so it can be called before the analysis.
[[nodiscard]] std::uint64_t compute_fingerprint(const media::FrameSource& footage);
[[nodiscard]] std::uint64_t compute_fingerprint(const media::StereoInputs& inputs);

/// The origin of the scene that factor_footage() has computed from `footage`: one frame ID for each frame read.
[[nodiscard]] scene::SceneOrigin compute_origin(const media::FrameSource& footage);
/// The origin of `scene`, which run_shape_job() has computed from `inputs`.
[[nodiscard]] scene::SceneOrigin compute_origin(const media::StereoInputs& inputs, const scene::ShapeScene& scene);

/// Reads only the manifest of `file`. The result is empty if `file` is missing, is not a scene, or has no origin.
[[nodiscard]] scene::SceneOrigin read_origin(const std::filesystem::path& file);

/// Whether `file` is a scene whose origin has `fingerprint`.
[[nodiscard]] bool is_scene_of_footage(const std::filesystem::path& file, std::uint64_t fingerprint);

}  // namespace lume::project
