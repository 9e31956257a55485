#include "engine/render/timelapse/timelapse_pass.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/render/timelapse/factor_textures.h"
#include "engine/render/timelapse/lookup_textures.h"
#include "engine/render/timelapse/reference_day.h"
#include "engine/render/timelapse/residual_compositor.h"

namespace lume::render {
namespace {

// Bit i sets the specialisation constant of timelapse.frag with constant_id i.
constexpr std::uint32_t kDownsampledFlag = 1U << 0U;
constexpr std::uint32_t kHasSkyFlag = 1U << 1U;
constexpr std::uint32_t kHasGroundFlag = 1U << 2U;
constexpr std::uint32_t kSlicedFlag = 1U << 3U;
constexpr std::uint32_t kEditedFlag = 1U << 4U;

/// Returns the value of FactorUniforms::factor that shows `layer`, or nothing if `layer` depends on time.
std::optional<int> find_static_factor(settings::ViewLayer layer) {
    switch (layer) {
        case settings::ViewLayer::kShift:
            return shared::kFactorShift;
        case settings::ViewLayer::kNormals:
            return shared::kFactorNormals;
        case settings::ViewLayer::kSkylight:
            return shared::kFactorSkylight;
        case settings::ViewLayer::kSunlight:
            return shared::kFactorSunlight;
        default:
            return std::nullopt;
    }
}

class TimelapsePass final : public ScenePass {
public:
    TimelapsePass(gpu::CommandList& commands, const scene::TimelapseScene& scene)
        : commands_(commands),
          scene_(scene),
          edited_planes_(scene),
          residual_compositor_(commands, scene),
          reference_day_(build_reference_day(scene, edited_planes_.white_points())),
          lookup_textures_(commands, scene) {}

    [[nodiscard]] Size get_image_size(const settings::Settings& /*settings*/) const override { return scene_.size(); }

    void draw_image(const RenderState& state, const gpu::Texture& grid, const Rect& area) override {
        const settings::Settings& settings = state.settings;
        if (const auto factor = find_static_factor(settings.view.layer)) return draw_factor(state, *factor, grid, area);
        if (scene_.residual_jpegs.empty() || settings.timelapse.residual_amount <= 0 ||
            settings.view.layer != settings::ViewLayer::kComposite || settings.timelapse.slice_amount > 0) {
            return draw_model(state, grid, area);
        }
        commands_.ensure_texture(relit_texture_, grid.size, grid.format);
        commands_.ensure_texture(as_shot_texture_, grid.size, grid.format);
        draw_model(state, relit_texture_, area);
        draw_model({{.time = {.frame = settings.time.frame}, .view = {.as_shot = true}}, state.edits}, as_shot_texture_,
                   area);
        residual_compositor_.draw(relit_texture_, as_shot_texture_, settings.time.frame,
                                  settings.timelapse.residual_amount, grid, area);
    }

    void draw_albedo(const RenderState& state, const gpu::Texture& albedo, const Rect& area) override {
        commands_.draw({.shader_name = "timelapse_albedo",
                        .target = albedo,
                        .area = area,
                        .inputs = prepare_factor_inputs(state, albedo.size, reference_day_.span_index),
                        .uniforms = gpu::as_uniform_bytes(reference_day_.albedo_uniforms)});
    }

    void draw_normals(const RenderState& state, const gpu::Texture& albedo, const gpu::Texture& normals) override {
        std::vector<gpu::TextureBinding> inputs = prepare_factor_inputs(state, normals.size, reference_day_.span_index);
        inputs.push_back({albedo});
        commands_.draw({.shader_name = "timelapse_normals",
                        .target = normals,
                        .inputs = inputs,
                        .uniforms = gpu::as_uniform_bytes(reference_day_.normals_uniforms)});
    }

    [[nodiscard]] bool has_measured_normals() const override { return scene_.has_measured_normals; }

    [[nodiscard]] std::size_t get_geometry_version(const RenderState& state) override {
        // The gloss and time layers affect neither the albedo nor the normals.
        EditList geometry_edits;
        std::ranges::copy_if(state.edits, std::back_inserter(geometry_edits),
                             [](const auto& edit) { return edit->layer <= EditLayer::kShade; });
        if (geometry_edits != geometry_edits_) ++geometry_version_;
        geometry_edits_ = std::move(geometry_edits);
        return geometry_version_;
    }

    [[nodiscard]] glm::vec3 get_key_light_direction(const settings::Settings& settings) const override {
        const math::EquatorialDirection sun = evaluate_lighting(scene_, settings, settings.time.frame).sun;
        return compute_view_sun_direction(reference_day_, sun, scene_.latitude_degrees);
    }

    [[nodiscard]] std::vector<settings::Settings> list_shader_variants() const override {
        return {{},
                {.timelapse = {.gloss_amount = 1}},
                {.timelapse = {.slice_amount = 1}},
                {.view = {.layer = settings::ViewLayer::kNormals}}};
    }

    [[nodiscard]] std::vector<settings::Settings> list_prefetch_settings(
        const settings::Settings& current) const override {
        // With more spans than this, the shadow textures would be evicted before they are used.
        constexpr std::size_t kMaxPrefetchedSpans = 16;
        if (scene_.shadow_spans.size() > kMaxPrefetchedSpans) return {};
        std::vector<settings::Settings> span_starts(scene_.shadow_spans.size(), current);
        for (std::size_t i = 0; i < span_starts.size(); ++i)
            span_starts[i].time.frame = scene_.shadow_spans[i].first_frame;
        return span_starts;
    }

private:
    static constexpr int kMaxCachedGridSizes = 4;

    FactorTextures& get_factor_textures(Size grid_size) {
        return factor_texture_cache_.get_or_create(grid_size,
                                                   [&] { return FactorTextures(commands_, scene_, grid_size); });
    }

    /// Uploads what is out of date, and returns bindings 1 to 4 of timelapse_surface.glsl.
    std::vector<gpu::TextureBinding> prepare_factor_inputs(const RenderState& state, Size grid_size, int span_index) {
        FactorTextures& textures = get_factor_textures(grid_size);
        std::vector<gpu::TextureBinding> inputs = textures.update_surface_textures(edited_planes_, state.edits);
        inputs.insert(inputs.end(),
                      {{textures.get_shadow_textures(span_index).primary}, lookup_textures_.get_lobe_input()});
        return inputs;
    }

    void draw_factor(const RenderState& state, int factor, const gpu::Texture& grid, const Rect& area) {
        // The linear value at which a white surface is displayed.
        constexpr float kDisplayWhite = 0.9F;
        const WhitePoints& white_points = edited_planes_.white_points();
        const shared::FactorUniforms uniforms{.skylight_gain = {kDisplayWhite / white_points.skylight, 0},
                                              .sunlight_gain = {kDisplayWhite / white_points.sunlight, 0},
                                              .latitude_radians = glm::radians(scene_.latitude_degrees),
                                              .centre_hour_angle = reference_day_.centre_hour_angle,
                                              .factor = factor};
        commands_.draw({.shader_name = "timelapse_factor",
                        .target = grid,
                        .area = area,
                        .inputs = prepare_factor_inputs(state, grid.size, reference_day_.span_index),
                        .uniforms = gpu::as_uniform_bytes(uniforms)});
    }

    [[nodiscard]] shared::TimelapseUniforms make_uniforms(const settings::Settings& settings,
                                                          const LightingTable& table) const {
        const float blur_frames =
            glm::radians(settings.timelapse.shadow_softness) / std::max(scene_.radians_per_frame, 1e-6F);
        const glm::vec3 white_point = edited_planes_.white_points().sunlight;
        return {.lighting = table.rows.front(),
                .grade = make_colour_grade(settings),
                .gloss = make_gloss_uniforms(scene_, settings),
                .slices = make_slice_uniforms(settings, scene_.size()),
                .specular_white = {white_point / std::sqrt(shared::luminance(white_point)), 0},
                .shadow_strength = table.current_lighting.shadow_strength,
                .shadow_blur_steps = blur_frames * table.current_shadow_time.steps_per_frame,
                .min_gloss_mask = settings.timelapse.gloss_region == settings::GlossRegion::kEverywhere ? 1.0F : 0,
                .sun_declination_radians = table.current_lighting.sun.declination,
                .sky_height_fraction = scene_.sky.height_fraction,
                .show_visibility = settings.view.layer == settings::ViewLayer::kShadow ? 1.0F : 0};
    }

    /// Draws the model without the residual, using one specialisation of timelapse.frag for each of the SkyRegions.
    void draw_model(const RenderState& state, const gpu::Texture& grid, const Rect& area) {
        const LightingTable table = build_lighting_table(scene_, state.settings);
        const shared::TimelapseUniforms uniforms = make_uniforms(state.settings, table);
        const int span_index = table.current_shadow_time.span_index;
        FactorTextures& textures = get_factor_textures(grid.size);
        std::vector<gpu::TextureBinding> inputs = prepare_factor_inputs(state, grid.size, span_index);
        inputs.insert(inputs.end(), {{textures.get_shadow_textures(span_index).secondary},
                                     lookup_textures_.upload_sky_layers(table),
                                     lookup_textures_.upload_lighting_table(table)});
        const auto draw_region = [&](std::span<const Rect> rects, std::uint32_t flags) {
            commands_.draw({"timelapse", flags, grid, area, inputs, gpu::as_uniform_bytes(uniforms), rects});
        };
        // Painted slice times and the visibility view read the factor textures in the sky too.
        const bool sky_needs_factors = table.is_sliced() || uniforms.show_visibility > 0;
        const bool is_edited = sky_needs_factors || uniforms.gloss.amount > 0 || !state.edits.empty();
        const std::uint32_t ground_flags = kHasGroundFlag | (textures.is_downsampled() ? kDownsampledFlag : 0) |
                                           (table.is_sliced() ? kSlicedFlag : 0) | (is_edited ? kEditedFlag : 0);
        draw_region(textures.regions().ground, ground_flags);
        draw_region(textures.regions().skyline, ground_flags | kHasSkyFlag);
        draw_region(textures.regions().sky, sky_needs_factors ? ground_flags | kHasSkyFlag : kHasSkyFlag);
    }

    gpu::CommandList& commands_;
    const scene::TimelapseScene& scene_;
    EditedPlanes edited_planes_;
    ResidualCompositor residual_compositor_;
    ReferenceDay reference_day_;
    LruCache<Size, FactorTextures> factor_texture_cache_{kMaxCachedGridSizes};
    LookupTextures lookup_textures_;
    /// Inputs of residual_compositor_.
    gpu::Texture relit_texture_;
    gpu::Texture as_shot_texture_;
    /// The edits from which geometry_version_ was last computed.
    EditList geometry_edits_;
    std::size_t geometry_version_ = 0;
};

}  // namespace

std::unique_ptr<ScenePass> make_scene_pass(gpu::CommandList& commands, const scene::TimelapseScene& scene) {
    return std::make_unique<TimelapsePass>(commands, scene);
}

shared::GlossUniforms make_gloss_uniforms(const scene::TimelapseScene& scene, const settings::Settings& settings) {
    const float width_radians = glm::radians(settings.timelapse.gloss_width);
    return {.amount = settings.timelapse.gloss_amount,
            .sharpness = 1 / (width_radians * width_radians),
            .offset_radians = glm::radians(settings.timelapse.gloss_offset),
            .tilt_weight = scene.has_measured_normals ? 1.0F : 0};
}

}  // namespace lume::render
