#include "engine/render/shapetime/shape_pass.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/render/shapetime/compositor.h"
#include "shaders/shared/shape_uniforms.h"

namespace lume::render {
namespace {

// The specialisation flags of shape_blend.frag.
constexpr std::uint32_t kBlendSecondInputFlag = 1;
constexpr std::uint32_t kBlendGradeFlag = 2;

constexpr shared::ColourGrade kIdentityGrade{.gain = 1, .contrast = 1, .saturation = 1, .knee = 1};

/// A linear blend of two composites that has not been drawn yet. `second` may be null if its weight is 0.
struct CompositeBlend {
    gpu::Texture first;
    gpu::Texture second;
    float second_weight = 0;
};

/// Returns `arrangement` with the layers after `last_layer` hidden. The earliest layer that `arrangement` shows (or
/// layer 0, if it shows none) stays visible. Hidden layers get a zero depth offset, so equivalent results compare
/// equal.
settings::LayerArrangement truncate_arrangement(const settings::LayerArrangement& arrangement, int last_layer,
                                                int layer_count) {
    int first_visible = 0;
    while (first_visible < layer_count && arrangement.hidden[first_visible]) ++first_visible;
    if (first_visible == layer_count) first_visible = 0;
    settings::LayerArrangement result;
    for (int i = 0; i < layer_count; ++i) {
        result.hidden[i] = i != first_visible && (i > last_layer || arrangement.hidden[i]);
        result.depth_offsets[i] = result.hidden[i] ? 0 : arrangement.depth_offsets[i];
    }
    return result;
}

class ShapePass final : public ScenePass {
public:
    ShapePass(gpu::CommandList& commands, const scene::ShapeScene& scene)
        : commands_(commands), scene_(scene), compositor_(commands, scene) {}

    [[nodiscard]] Size get_image_size(const settings::Settings& settings) const override {
        return {scene_.size().width * (is_side_by_side(settings) ? 2 : 1), scene_.size().height};
    }

    void set_solution_provider(const scene::ShapeSolutionProvider& provider) override { solution_provider_ = provider; }

    void draw_image(const RenderState& state, const gpu::Texture& target, const Rect& area) override {
        const settings::Settings& settings = state.settings;
        shared::ColourGrade grade =
            make_colour_grade(settings.view.layer == settings::ViewLayer::kComposite ? settings : settings::Settings());
        // The camera's tone curve has already compressed the highlights.
        if (grade.gain <= 1) grade.knee = 1;
        if (get_stereo_mode(settings) == settings::ShapeStereo::kAnaglyph)
            return draw_anaglyph(settings, grade, target, area);
        const Size eye_size = get_eye_size(settings, target.size);
        for_each_eye(settings, target.size, [&](int eye, const Rect& viewport) {
            draw_blend(prepare_eye_blend(settings, eye_size, eye), grade, viewport.left, target,
                       intersect_rects(area, viewport));
        });
    }

    void draw_normals(const RenderState& state, const gpu::Texture& /*albedo*/, const gpu::Texture& normals) override {
        const Size eye_size = get_eye_size(state.settings, normals.size);
        for_each_eye(state.settings, normals.size, [&](int eye, const Rect& viewport) {
            const CompositeDescriptor descriptor = describe_style_source(state.settings, eye_size, eye);
            if (eye_size == normals.size) return compositor_.draw_normals(descriptor, NormalEncoding::kVector, normals);
            commands_.ensure_texture(eye_normals_, eye_size, normals.format);
            compositor_.draw_normals(descriptor, NormalEncoding::kVector, eye_normals_);
            commands_.blit(eye_normals_, Rect::from_size(viewport.size()), normals, viewport);
        });
    }

    void draw_albedo(const RenderState& state, const gpu::Texture& albedo, const Rect& area) override {
        const Size eye_size = get_eye_size(state.settings, albedo.size);
        for_each_eye(state.settings, albedo.size, [&](int eye, const Rect& viewport) {
            const gpu::Texture composite =
                compositor_.get_composite(describe_style_source(state.settings, eye_size, eye));
            draw_blend({composite}, kIdentityGrade, viewport.left, albedo, intersect_rects(area, viewport));
        });
    }

    [[nodiscard]] std::size_t get_geometry_version(const RenderState& state) override {
        return geometry_versions_.get_or_create(
            {describe_style_source(state.settings, {}, 0), get_stereo_mode(state.settings)},
            [&] { return ++last_geometry_version_; });
    }

    /// One version for each frame, and one for the opposite order.
    [[nodiscard]] std::size_t geometry_version_count() const override { return scene_.sources.size() + 1; }

    /// The scene has no light model, so this is the illustrator's conventional light from the upper left.
    [[nodiscard]] glm::vec3 get_key_light_direction(const settings::Settings& /*settings*/) const override {
        return glm::normalize(glm::vec3(-0.5F, 0.6F, 0.65F));
    }

    [[nodiscard]] std::vector<settings::Settings> list_shader_variants() const override {
        return {
            {},
            {.time = {.frame = 0.5}},
            {.time = {.frame = 0.5}, .view = {.contrast = 1.1F}},
            {.shape = {.outline = 1}, .view = {.contrast = 1.1F}},
            {.shape = {.outline = 1, .shadow = 1}},
            {.time = {.frame = 0.5}, .shape = {.turn = 0.5F, .method = settings::ShapeMethod::kExposure, .shadow = 1}},
            {.view = {.layer = settings::ViewLayer::kNormals}}};
    }

    [[nodiscard]] std::vector<settings::Settings> list_prefetch_settings(
        const settings::Settings& current) const override {
        std::vector<settings::Settings> result(scene_.sources.size() + 1, current);
        for (int i = 0; i < scene_.frame_count(); ++i) result[i].time.frame = i;
        result.back().shape.order = settings::get_opposite_order(current.shape.order);
        return result;
    }

private:
    [[nodiscard]] settings::ShapeStereo get_stereo_mode(const settings::Settings& settings) const {
        return scene_.views.size() > 1 ? settings.shape.stereo : settings::ShapeStereo::kLeft;
    }
    /// True for both parallel and cross-eyed viewing.
    [[nodiscard]] bool is_side_by_side(const settings::Settings& settings) const {
        return get_stereo_mode(settings) >= settings::ShapeStereo::kSideBySide;
    }
    [[nodiscard]] Size get_eye_size(const settings::Settings& settings, Size grid_size) const {
        return {is_side_by_side(settings) ? (grid_size.width + 1) / 2 : grid_size.width, grid_size.height};
    }

    /// Calls `draw_eye(eye, viewport)` once for the whole grid, or once for each half in a side-by-side mode.
    template <typename Function>
    void for_each_eye(const settings::Settings& settings, Size grid_size, Function draw_eye) const {
        const settings::ShapeStereo mode = get_stereo_mode(settings);
        const int first_eye =
            mode == settings::ShapeStereo::kRight || mode == settings::ShapeStereo::kCrossEyed ? 1 : 0;
        const int eye_width = get_eye_size(settings, grid_size).width;
        draw_eye(first_eye, Rect{0, 0, eye_width, grid_size.height});
        if (eye_width < grid_size.width) draw_eye(1 - first_eye, Rect{eye_width, 0, grid_size.width, grid_size.height});
    }

    [[nodiscard]] double get_clamped_frame(const settings::Settings& settings) const {
        return std::clamp(settings.time.frame, 0.0, scene_.frame_count() - 1.0);
    }

    /// Describes the composite of layers 0 to `last_layer` in `order`.
    [[nodiscard]] CompositeDescriptor describe_composite(const settings::Settings& settings, Size grid_size, int eye,
                                                         int last_layer, settings::ShapeOrder order) const {
        const settings::LayerArrangement arrangement =
            truncate_arrangement(settings.shape.layers, last_layer, scene_.frame_count());
        const bool needs_solution = solution_provider_ && settings.shape.method == settings::ShapeMethod::kMarkov &&
                                    arrangement != settings::LayerArrangement();
        CompositeDescriptor descriptor{.grid_size = grid_size,
                                       .eye = eye,
                                       .order = order,
                                       .arrangement = arrangement,
                                       .solution = needs_solution ? solution_provider_(arrangement) : nullptr,
                                       .method = settings.shape.method,
                                       .view_layer = settings.view.layer,
                                       .tint_strength = settings.shape.tint,
                                       .first_layer_tint = settings.shape.early,
                                       .last_layer_tint = settings.shape.late,
                                       .fade_strength = settings.shape.fade};
        if (settings.view.layer == settings::ViewLayer::kComposite &&
            settings.shape.method != settings::ShapeMethod::kExposure) {
            descriptor.outline_strength = settings.shape.outline;
            descriptor.outline_colour = settings.shape.outline_colour;
            descriptor.shadow_strength = settings.shape.shadow;
        }
        return descriptor;
    }

    /// Describes the composite from which styles take albedo and normals: the nearest whole frame and the dominant
    /// order, without outlines or contact shadows.
    [[nodiscard]] CompositeDescriptor describe_style_source(settings::Settings settings, Size grid_size,
                                                            int eye) const {
        settings.view.layer = settings::ViewLayer::kComposite;
        settings.shape.outline = settings.shape.shadow = 0;
        const settings::ShapeOrder order =
            settings.shape.turn > 0.5F ? settings::get_opposite_order(settings.shape.order) : settings.shape.order;
        return describe_composite(settings, grid_size, eye, static_cast<int>(std::lround(get_clamped_frame(settings))),
                                  order);
    }

    /// Returns the blend of the composites at the two whole frames around the current time.
    CompositeBlend prepare_time_blend(const settings::Settings& settings, Size grid_size, int eye,
                                      settings::ShapeOrder order) {
        const double frame = get_clamped_frame(settings);
        const int whole_frame = static_cast<int>(frame);
        CompositeBlend blend{
            .first = compositor_.get_composite(describe_composite(settings, grid_size, eye, whole_frame, order)),
            .second_weight = static_cast<float>(frame - whole_frame)};
        if (blend.second_weight > 0) {
            blend.second =
                compositor_.get_composite(describe_composite(settings, grid_size, eye, whole_frame + 1, order));
        }
        return blend;
    }

    /// Returns the blend between the two orders if `shape.turn` > 0, otherwise the blend between two frames.
    CompositeBlend prepare_eye_blend(const settings::Settings& settings, Size grid_size, int eye) {
        const settings::ShapeOrder order = settings.shape.order;
        if (settings.shape.turn <= 0) return prepare_time_blend(settings, grid_size, eye, order);
        return {resolve_blend(prepare_time_blend(settings, grid_size, eye, order), order_scratch_[0]),
                resolve_blend(prepare_time_blend(settings, grid_size, eye, settings::get_opposite_order(order)),
                              order_scratch_[1]),
                settings.shape.turn};
    }

    /// Draws a red-cyan anaglyph.
    void draw_anaglyph(const settings::Settings& settings, shared::ColourGrade grade, const gpu::Texture& target,
                       const Rect& area) {
        // Red is a weighted sum of all the left eye's channels, so that blue objects are visible to both eyes.
        const glm::mat4 left_matrix(glm::mat3(0.5F, 0, 0, 0.4F, 0, 0, 0.1F, 0, 0));
        const glm::mat4 right_matrix(glm::mat3(0, 0, 0, 0, 1, 0, 0, 0, 1));
        const gpu::Texture left = resolve_blend(prepare_eye_blend(settings, target.size, 0), eye_scratch_[0]);
        const gpu::Texture right = resolve_blend(prepare_eye_blend(settings, target.size, 1), eye_scratch_[1]);
        // The shift gives the subject zero parallax, where crosstalk between the filters is least visible.
        const float shift_pixels =
            scene_.subject_disparity * static_cast<float>(target.size.width) / static_cast<float>(scene_.size().width);
        record_blend_pass(left, right,
                          {.first_matrix = left_matrix,
                           .second_matrix = right_matrix,
                           .grade = grade,
                           .second_shift_pixels = static_cast<int>(std::lround(shift_pixels))},
                          target, area);
    }

    /// Returns `blend` as one texture, drawing into `scratch` if it has two inputs.
    gpu::Texture resolve_blend(const CompositeBlend& blend, gpu::Texture& scratch) {
        if (!blend.second) return blend.first;
        commands_.ensure_texture(scratch, blend.first.size, blend.first.format);
        draw_blend(blend, kIdentityGrade, 0, scratch, Rect::from_size(scratch.size));
        return scratch;
    }

    /// Draws `area` of `target`, with the left edge of the composites at column `viewport_left`.
    void draw_blend(const CompositeBlend& blend, shared::ColourGrade grade, int viewport_left,
                    const gpu::Texture& target, const Rect& area) {
        record_blend_pass(blend.first, blend.second,
                          {.first_matrix = glm::mat4(1 - blend.second_weight),
                           .second_matrix = glm::mat4(blend.second_weight),
                           .grade = grade,
                           .viewport_left = viewport_left},
                          target, area);
    }

    void record_blend_pass(const gpu::Texture& first, const gpu::Texture& second,
                           const shared::ShapeBlendUniforms& uniforms, const gpu::Texture& target, const Rect& area) {
        const bool is_graded =
            uniforms.grade.gain != 1 || uniforms.grade.contrast != 1 || uniforms.grade.saturation != 1;
        commands_.draw(
            {.shader_name = "shape_blend",
             .specialization_flags = (second ? kBlendSecondInputFlag : 0U) | (is_graded ? kBlendGradeFlag : 0U),
             .target = target,
             .area = area,
             .inputs = {{first}, {second ? second : first}},
             .uniforms = gpu::as_uniform_bytes(uniforms)});
    }

    gpu::CommandList& commands_;
    const scene::ShapeScene& scene_;
    ShapeCompositor compositor_;
    scene::ShapeSolutionProvider solution_provider_;
    /// Intermediate blends: one for each order, and one for each eye of an anaglyph.
    std::array<gpu::Texture, 2> order_scratch_;
    std::array<gpu::Texture, 2> eye_scratch_;
    gpu::Texture eye_normals_;
    LruCache<std::pair<CompositeDescriptor, settings::ShapeStereo>, std::size_t> geometry_versions_{
        2 * settings::kMaxShapeLayerCount};
    std::size_t last_geometry_version_ = 0;
};

}  // namespace

std::unique_ptr<ScenePass> make_scene_pass(gpu::CommandList& commands, const scene::ShapeScene& scene) {
    return std::make_unique<ShapePass>(commands, scene);
}

}  // namespace lume::render
