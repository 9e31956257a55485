#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "engine/render/renderer.h"
#include "viewer/project/shape_solver.h"
#include "viewer/show/flash_limiter.h"
#include "viewer/show/show_controller.h"

namespace lume::show {

/// Renders the state of a ShowController. Each crossfade starts from a copy of the last displayed frame, so one
/// transition can interrupt another without a visible cut.
class ShowRenderer {
public:
    /// If `limits_flashes`, a frame that FlashLimiter rejects is replaced by the previous frame.
    ShowRenderer(gpu::CommandList& commands, bool limits_flashes)
        : commands_(commands), limits_flashes_(limits_flashes) {}

    /// Returns the frame to display, which is valid until the next call. If the active cue cannot be rendered, calls
    /// controller.skip_failed_cue().
    [[nodiscard]] const gpu::Texture& render_frame(ShowController& controller, Size size, double now_seconds);

private:
    /// The renderer and the solver of one scene, which they must not outlive.
    struct SceneResources {
        SceneResources(gpu::CommandList& commands, std::shared_ptr<const scene::Scene> shared_scene)
            : scene(std::move(shared_scene)), solver(*scene), renderer(commands, *scene) {
            renderer.set_solution_provider(solver.make_async_provider());
        }
        std::shared_ptr<const scene::Scene> scene;
        project::ShapeSolver solver;
        render::Renderer renderer;
    };

    void draw_active_cue(ShowController& controller, const gpu::Texture& target);
    /// The mean linear luminance of each cell of a 6x6 grid over `frame`, in row-major order.
    [[nodiscard]] std::vector<float> measure_zone_luminances(const gpu::Texture& frame);

    gpu::CommandList& commands_;
    bool limits_flashes_;
    FlashLimiter flash_limiter_;
    std::optional<SceneResources> scene_resources_;
    /// The crossfade that `fade_source_` was captured for.
    int fade_id_ = 0;
    gpu::Texture displayed_frame_;
    gpu::Texture next_frame_;
    gpu::Texture fade_source_;
    gpu::Texture fade_target_;
    gpu::Texture luminance_samples_;
};

}  // namespace lume::show
