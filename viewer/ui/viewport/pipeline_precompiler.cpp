#include "viewer/ui/viewport/pipeline_precompiler.h"

#include <SDL_thread.h>

#include <algorithm>
#include <array>

#include "engine/render/placement.h"
#include "viewer/project/scene_info.h"
#include "viewer/ui/viewport/renderer_warm_up.h"

namespace lume::ui {
namespace {

/// Neither dimension is a power of two, since the driver compiles specialised code for such textures.
constexpr Size kPlaceholderSize{30, 22};

/// The upper half is sky and the lower half is ground, so that the shaders of both are used.
scene::Scene make_placeholder_timelapse() {
    scene::TimelapseScene scene{.skylight = {kPlaceholderSize, Rgba8(0)},
                                .sunlight = {kPlaceholderSize, Rgba8(0)},
                                .orientation = {kPlaceholderSize, glm::u16vec2(0)},
                                .term_weights = {kPlaceholderSize, {Rgba8(128), Rgba8(128)}},
                                .shadow_spans = {{0, 1, {kPlaceholderSize, scene::kNeverSunlit}}},
                                .sky = {.images = {{kPlaceholderSize, Rgb8(0)}}},
                                .frames = std::vector<scene::FrameLight>(2)};
    std::ranges::fill(scene.skylight.pixels().first(kPlaceholderSize.area() / 2), Rgba8(0, 0, 0, 255));
    return scene;
}

scene::Scene make_placeholder_shape_scene() {
    const scene::ShapeLayer layer{{kPlaceholderSize, Rgba8(0)}, {kPlaceholderSize, 0}, {kPlaceholderSize, 0}};
    const scene::LayerAssignment labels(kPlaceholderSize, 0);
    return scene::ShapeScene{.views = {{{layer, layer}, {labels, labels}}},
                             .sources = std::vector<scene::LayerSource>(2)};
}

void compile_pipelines(const std::stop_token& stop_token, std::optional<settings::SceneKinds> priority_kind) {
    const gpu::Device device;
    gpu::CommandList commands(device, render::embedded_shaders());
    precompile_window_shaders(commands);
    std::array scenes{make_placeholder_timelapse(), make_placeholder_shape_scene()};
    static_assert(scenes.size() == std::variant_size_v<scene::Scene>, "every kind of scene needs a placeholder");
    std::ranges::stable_partition(
        scenes, [&](const scene::Scene& scene) { return project::get_scene_info(scene).kind == priority_kind; });
    for (const scene::Scene& scene : scenes) {
        render::Renderer renderer(commands, scene);
        for (const settings::Settings& settings : renderer.list_shader_variants()) {
            // Downscaling and upscaling use different shaders.
            for (const double scale : {0.6, 1.5}) {
                if (stop_token.stop_requested()) return;
                static_cast<void>(renderer.render_image({settings}, scale_size(kPlaceholderSize, scale)));
            }
        }
    }
}

}  // namespace

PipelinePrecompiler::PipelinePrecompiler(std::optional<settings::SceneKinds> priority_kind)
    : thread_([this, priority_kind](const std::stop_token& stop_token) {
          SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW);
          try {
              compile_pipelines(stop_token, priority_kind);
          } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the window's device then compiles on demand.
          }
          is_done_ = true;
      }) {}

}  // namespace lume::ui
