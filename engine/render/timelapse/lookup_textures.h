#pragma once

#include "engine/gpu/command_list.h"
#include "engine/render/timelapse/time_slices.h"

namespace lume::render {

/// The inputs of timelapse.frag that do not depend on the grid size: the lobe, the sky images and the lighting table.
class LookupTextures {
public:
    LookupTextures(gpu::CommandList& commands, const scene::TimelapseScene& scene);

    /// Texel i holds lobe samples i and i + 1.
    [[nodiscard]] gpu::TextureBinding get_lobe_input() const { return {lobe_texture_}; }
    /// Uploads one array layer for each of `table.sky_frames`.
    [[nodiscard]] gpu::TextureBinding upload_sky_layers(const LightingTable& table);
    /// Uploads `table.rows` if the table is sliced. Otherwise returns a placeholder, which the shader does not read.
    [[nodiscard]] gpu::TextureBinding upload_lighting_table(const LightingTable& table);

private:
    gpu::CommandList& commands_;
    const scene::TimelapseScene& scene_;
    gpu::Texture lobe_texture_;
    gpu::Texture sky_texture_;
    gpu::Texture table_texture_;
};

}  // namespace lume::render
