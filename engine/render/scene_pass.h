#pragma once

#include <cstddef>
#include <vector>

#include "engine/gpu/command_list.h"
#include "engine/render/edits/edit.h"
#include "engine/scene/shapetime/shape_scene.h"
#include "engine/settings/keyframes.h"
#include "shaders/shared/tone_map.h"

namespace lume::render {

/// Every input besides the scene that determines a rendered image.
struct RenderState {
    settings::Settings settings;
    EditList edits;
    /// The renderer has no clock and ignores these. The owner of the playback clock applies them to `settings`.
    settings::Keyframes keyframes;
};

/// Converts the exposure and tone settings to the parameters of shared::apply_tone_map.
[[nodiscard]] shared::ColourGrade make_colour_grade(const settings::Settings& settings);

/// The part of the renderer that is specific to one kind of scene.
///
/// Each draw function maps the whole scene image onto the whole target texture, the shading grid, which is never larger
/// than the scene. At the scene's size the output must be texel-exact; at smaller sizes it must not alias.
/// Renderer adds placement, upscaling and styles.
class ScenePass {
public:
    virtual ~ScenePass() = default;

    /// Returns the native size of the scene image in pixels, which `settings` can change (side-by-side stereo).
    [[nodiscard]] virtual Size get_image_size(const settings::Settings& settings) const = 0;

    /// See Renderer::set_solution_provider.
    virtual void set_solution_provider(const scene::ShapeSolutionProvider& /*provider*/) {}

    /// Draws the tone-mapped, dithered image. Only the texels in `area` are required.
    virtual void draw_image(const RenderState& state, const gpu::Texture& target, const Rect& area) = 0;

    /// Draws the albedo that styles read: sRGB-encoded colour with as little time-varying illumination as the scene
    /// allows. The implementation may use alpha to pass data to draw_normals.
    virtual void draw_albedo(const RenderState& state, const gpu::Texture& albedo, const Rect& area) = 0;
    /// Draws the normals that styles read. Alpha is 1 on surfaces and 0 in the sky; rgb is the view-space unit normal
    /// (x right, y up, z toward the camera) premultiplied by alpha.
    virtual void draw_normals(const RenderState& state, const gpu::Texture& albedo, const gpu::Texture& normals) = 0;
    /// True if the normals contain fine detail. Otherwise styles estimate more of it from the albedo.
    [[nodiscard]] virtual bool has_measured_normals() const { return false; }
    /// Returns the cache key of data derived from the albedo and normals: states with equal versions share both.
    [[nodiscard]] virtual std::size_t get_geometry_version(const RenderState& state) = 0;
    /// The number of geometry versions that playback and a change of layer order cycle through.
    [[nodiscard]] virtual std::size_t geometry_version_count() const { return 1; }
    /// Returns the view-space unit vector toward the main light.
    [[nodiscard]] virtual glm::vec3 get_key_light_direction(const settings::Settings& settings) const = 0;

    /// Returns settings that together use every shader and specialisation flag, for precompiling pipelines.
    [[nodiscard]] virtual std::vector<settings::Settings> list_shader_variants() const = 0;
    /// Returns settings that, when drawn, fill the caches that any seek from `current` can need.
    [[nodiscard]] virtual std::vector<settings::Settings> list_prefetch_settings(
        const settings::Settings& current) const = 0;
};

}  // namespace lume::render
