#pragma once

#include <span>
#include <vector>

#include "analysis/synthetic/render/fragment_buffer.h"
#include "analysis/synthetic/render/sky.h"

namespace lume::synthetic {

/// The static geometry and its visibility from the camera.
struct TracedScene {
    std::span<const Solid> solids;
    const ShiftLensCamera& camera;
    const FragmentBuffer& fragment_buffer;
};

/// Everything that changes between frames.
struct FrameConditions {
    Daylight light;
    /// The extinction coefficient per metre, in addition to that of clear air.
    float haze_extinction = 0;
    bool gloss = false;
    bool cast_shadows = true;
    std::vector<Solid> pedestrians;
};

/// Returns linear radiance at the size of the fragment buffer.
[[nodiscard]] Image<glm::vec3> render_radiance(const TracedScene& scene, const FrameConditions& conditions);

/// Returns the directly lit fraction of each pixel: 0 in cast shadow, facing away, at night and in the sky.
[[nodiscard]] Image<float> render_sun_visibility(const TracedScene& scene, glm::vec3 sun_direction);

}  // namespace lume::synthetic
