#pragma once

#include <vector>

#include "engine/render/timelapse/lighting.h"
#include "shaders/shared/timelapse_uniforms.h"

namespace lume::render {

/// The lighting of every time that one image shows: one row, or several with time slices.
struct LightingTable {
    /// The lighting and the shadow time at the setting time.frame.
    Lighting current_lighting;
    scene::ShadowTime current_shadow_time;
    /// Evenly spaced from the earliest time in the image to the latest.
    std::vector<shared::LightingUniforms> rows;
    /// The fractional frame of each sky texture layer that `rows` refer to.
    std::vector<double> sky_frames;

    [[nodiscard]] bool is_sliced() const { return rows.size() > 1; }
};

/// Time slices apply when slice.amount is positive and sun.free is off. They stay within the current shadow span.
[[nodiscard]] LightingTable build_lighting_table(const scene::TimelapseScene& scene,
                                                 const settings::Settings& settings);

/// Converts slice.shape, slice.angle and slice.steps to the shader's mapping from pixels to rows of the table.
[[nodiscard]] shared::SliceUniforms make_slice_uniforms(const settings::Settings& settings, Size scene_size);

}  // namespace lume::render
