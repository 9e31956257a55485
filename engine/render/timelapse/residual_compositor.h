#pragma once

#include <utility>

#include "engine/core/lru_cache.h"
#include "engine/gpu/command_list.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::render {

/// Adds a scene's stored residual (footage minus model) to a rendered frame. Residuals are decoded and uploaded on
/// demand, and only the two frames adjacent to the requested time are needed on the device.
class ResidualCompositor {
public:
    ResidualCompositor(gpu::CommandList& commands, const scene::TimelapseScene& scene)
        : commands_(commands), scene_(scene) {}

    /// Draws `relit` plus `amount` times the residual at the fractional `frame` into `area` of `target`. `as_shot` is
    /// the model's reconstruction of `frame` with the camera's exposure, against which the residual was measured.
    void draw(const gpu::Texture& relit, const gpu::Texture& as_shot, double frame, float amount,
              const gpu::Texture& target, const Rect& area);

private:
    /// Two frames at each of two grid sizes.
    static constexpr int kCacheCapacity = 4;

    [[nodiscard]] gpu::Texture get_residual_texture(int frame, Size grid_size);

    gpu::CommandList& commands_;
    const scene::TimelapseScene& scene_;
    LruCache<std::pair<int, Size>, gpu::Texture> residual_cache_{kCacheCapacity};
};

}  // namespace lume::render
