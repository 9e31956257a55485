#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/lru_cache.h"
#include "engine/render/styles/style_renderer.h"
#include "engine/scene/scene.h"

namespace lume::render {

/// The SPIR-V modules compiled from shaders/, for the constructor of gpu::CommandList.
[[nodiscard]] std::span<const EmbeddedFile> embedded_shaders();

/// The format of final images. Most swapchains use it, so presenting needs a copy and no conversion.
inline constexpr VkFormat kOutputFormat = VK_FORMAT_B8G8R8A8_UNORM;

/// Submits `commands`, waits, and returns the content of `texture`, whose format must be kOutputFormat.
[[nodiscard]] Image<Rgb8> read_back_image(gpu::CommandList& commands, const gpu::Texture& texture);

/// Draws mix(first, second, second_weight) on encoded values. Both inputs must have the size of `target`.
void draw_cross_fade(gpu::CommandList& commands, const gpu::Texture& first, const gpu::Texture& second,
                     float second_weight, const gpu::Texture& target);

struct DrawOptions {
    /// If set, only these target pixels are drawn, and all others keep their content.
    std::optional<Rect> area;
    /// For use while a control is being dragged: permits cached approximations, such as a shading grid of a similar
    /// size, or style planes from before the latest edit.
    bool draft = false;
    /// The colour of the letterbox bars.
    glm::vec3 background_colour{0};
};

/// Renders one scene. The output depends only on the render state and the target; all retained data is a cache.
///
/// The scene is shaded on a grid whose size is the smaller of its on-screen size and its native size, and is then
/// upscaled if necessary. The cost of a frame therefore depends on the target's size, not the scene's.
class Renderer {
public:
    /// `commands` and `scene` must outlive the renderer. `max_grid_pixels` defaults to what device memory allows.
    Renderer(gpu::CommandList& commands, const scene::Scene& scene,
             std::optional<std::size_t> max_grid_pixels = std::nullopt);

    /// Returns the native size of the scene image in pixels.
    [[nodiscard]] Size get_image_size(const settings::Settings& settings) const {
        return scene_pass_->get_image_size(settings);
    }
    /// Returns a message for the user if the scene exceeds the device's limits and is rendered at a reduced size.
    [[nodiscard]] std::optional<std::string> get_downscale_warning() const;

    /// Sets the source of layer assignments for a shape-time scene whose layers are hidden or offset in depth.
    /// Without one, the shader selects layers by depth alone.
    void set_solution_provider(const scene::ShapeSolutionProvider& provider) {
        scene_pass_->set_solution_provider(provider);
    }

    /// Records the commands that draw `state`. Returns false if `options.draft` made the output approximate.
    bool draw(const RenderState& state, const gpu::Texture& target, const DrawOptions& options = {});
    /// Draws `state` off screen at `size` and reads it back.
    [[nodiscard]] Image<Rgb8> render_image(const RenderState& state, Size size);

    /// Records one pass of the precomputation that the selected style needs. Returns false if none remained.
    bool record_next_style_pass(const RenderState& state, Size target_size);
    /// Returns settings that together use every shader. Drawing each once precompiles the pipelines.
    [[nodiscard]] std::vector<settings::Settings> list_shader_variants() const;
    /// Returns settings that, once drawn, make any seek from `current` as fast as playback.
    [[nodiscard]] std::vector<settings::Settings> list_prefetch_settings(const settings::Settings& current) const {
        return scene_pass_->list_prefetch_settings(current);
    }

private:
    /// The intermediate render targets for one grid size.
    struct GridTargets {
        gpu::Texture lit;
        gpu::Texture styled;
    };
    static constexpr std::size_t kCachedGridCount = 4;

    /// Returns `scene_size`, reduced if necessary to fit max_grid_pixels_ and the device's maximum image dimension.
    [[nodiscard]] Size compute_max_grid_size(Size scene_size) const;
    [[nodiscard]] Size compute_exact_grid_size(Size scene_size, Size displayed_size) const;
    /// Returns a cached grid size close to `exact_size`, or else the maximum size divided by a power of two.
    [[nodiscard]] Size choose_draft_grid_size(Size scene_size, Size exact_size) const;
    /// Does all of draw() except for the footage's black bars.
    bool draw_scene(const RenderState& state, const gpu::Texture& target, const DrawOptions& options);
    /// Copies or resamples `grid` onto `image_rect` of `target`, writing only the pixels in `area`.
    void resample_to_target(const gpu::Texture& grid, const Rect& image_rect, const gpu::Texture& target,
                            const Rect& area);

    gpu::CommandList& commands_;
    std::unique_ptr<ScenePass> scene_pass_;
    StyleRenderer style_renderer_{commands_, *scene_pass_};
    std::size_t max_grid_pixels_;
    /// The scene's pixels between the footage's own black bars, if it has any. No light or style affects the bars.
    std::optional<Rect> content_rect_;
    LruCache<Size, GridTargets> grid_targets_{kCachedGridCount};
    /// The output of the horizontal upscaling pass: the target's width by the grid's height.
    gpu::Texture upscale_intermediate_;
    gpu::Texture offscreen_target_;
};

}  // namespace lume::render
