#pragma once

#include <array>
#include <optional>

#include "viewer/project/draft_scale_controller.h"
#include "viewer/ui/viewport/renderer_warm_up.h"

namespace lume::ui {

/// Everything that determines the viewport's image of a scene.
struct ViewportState {
    render::RenderState render_state;
    Size size;
    /// During a cross-fade between looks, the settings of the previous look and their blend weight in [0, 1].
    std::optional<settings::Settings> fade_source_settings;
    float fade_source_weight = 0;
    /// If set, the unedited scene is shown to the left of this fraction of the width.
    std::optional<float> wipe_fraction;
    glm::vec3 background_colour{0};
};

/// Caches the rendered image of one scene, and renders it again only when its state changes.
class Viewport {
public:
    Viewport(gpu::CommandList& commands, const scene::Scene& scene);

    [[nodiscard]] render::Renderer& get_renderer() { return renderer_; }
    void invalidate() { is_stale_ = true; }

    /// Returns the image of `state`. If `is_interactive`, it may be a draft, which uses cached approximations and, on a
    /// slow device, a reduced size. Each later non-interactive call performs one step toward the final image.
    [[nodiscard]] const gpu::Texture& render_image(const ViewportState& state, bool is_interactive);
    [[nodiscard]] bool is_draft() const { return is_draft_; }
    /// Scales the last rendered image to `area` of `target`.
    void blit_image(const gpu::Texture& target, const Rect& area);
    /// Reports the duration of the whole frame that last called render_image(), to adapt the draft scale.
    void end_frame(double frame_seconds);

    [[nodiscard]] RendererWarmUp& get_warm_up() { return warm_up_; }

private:
    /// Draws `state` into `image_` at `size`. Returns false if the result is approximate.
    bool draw_state(const ViewportState& state, Size size, bool allow_draft);

    gpu::CommandList& commands_;
    const scene::Scene& scene_;
    render::Renderer renderer_;
    /// Draws the unedited side of the wipe. Sharing `renderer_` would rasterise the edits twice per frame.
    std::optional<render::Renderer> original_renderer_;
    ViewportState drawn_state_;
    bool is_stale_ = true;
    bool is_draft_ = false;
    gpu::Texture image_;
    gpu::Texture upscaled_image_;
    std::array<gpu::Texture, 2> scratch_;
    RendererWarmUp warm_up_{commands_, renderer_};
    project::DraftScaleController draft_scale_;
    /// The render time of this frame's image, if it was rendered interactively.
    std::optional<double> interactive_render_seconds_;
};

}  // namespace lume::ui
