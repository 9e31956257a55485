#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/render/scene_pass.h"
#include "engine/scene/scene.h"

namespace lume::project {

/// Describes the scene whose frame indices a project's times refer to, so that they can be converted to another
/// analysis of the same footage.
struct FootageRecord {
    std::uint64_t fingerprint = 0;
    int frame_count = 0;
    /// A sample of SceneOrigin::frame_ids, by frame index.
    std::map<int, scene::FrameId> frame_ids;

    /// True for a project of format version 1, or one that was written by hand.
    [[nodiscard]] bool empty() const { return frame_count == 0; }
};

/// The origin stored in `scene` or, if there is none, one derived from the content of `scene`.
[[nodiscard]] scene::SceneOrigin resolve_origin(const scene::Scene& scene);

/// Samples the first and last frame, the frames on both sides of each time in `state`, and the 128 frames with the
/// lowest IDs. Unlike a regular stride, that choice cannot alias with the frame step of another analysis.
[[nodiscard]] FootageRecord make_footage_record(const scene::SceneOrigin& origin, const render::RenderState& state);

/// Whether the fingerprints are equal, or at least two recorded frames occur in `origin`.
[[nodiscard]] bool is_same_footage(const FootageRecord& record, const scene::SceneOrigin& origin);

/// Converts every frame-valued setting and keyframe of `state` from the scene of `record` to the scene of `origin`:
/// piecewise linearly between their common frames, or in proportion to their lengths if they have none. Afterwards all
/// times lie within the scene. A negative setting stands for "unset" and is not changed.
/// Returns a warning for each conversion that could not follow the footage.
[[nodiscard]] std::vector<std::string> remap_times(const FootageRecord& record, const scene::SceneOrigin& origin,
                                                   render::RenderState& state);

}  // namespace lume::project
