#include "engine/render/renderer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <format>
#include <variant>

#include "engine/core/parallel.h"
#include "engine/render/placement.h"
#include "engine/render/shapetime/shape_pass.h"
#include "engine/render/timelapse/black_bars.h"
#include "engine/render/timelapse/timelapse_pass.h"
#include "engine/settings/styles.h"

namespace lume::render {
namespace {

/// The device memory that the most demanding style uses for each pixel of the shading grid.
constexpr std::size_t kBytesPerGridPixel = 128;
/// Covers the support of the Catmull-Rom filter.
constexpr int kFilterMarginTexels = 3;
/// A style samples the lit image at offsets of at most the grid's height divided by this.
constexpr int kStyleRadiusDivisor = 100;
/// A draft reuses a cached grid whose width is within this many octaves of the exact width.
constexpr double kMaxDraftScaleOctaves = 0.6;
/// The linear value above which highlights are compressed, unless `view.as_shot` is set.
constexpr float kHighlightKnee = 0.75F;

/// The specialisation flag and the uniform block of upscale.frag.
constexpr std::uint32_t kUpscaleVerticalFlag = 1;
struct UpscaleUniforms {
    glm::vec2 scale;
    glm::vec2 offset;
};

bool has_active_style(const settings::Settings& settings) {
    return settings.style.index != 0 && settings.view.layer == settings::ViewLayer::kComposite;
}

/// Returns the pixels between the black bars of `scene`, or nothing if it has no bars.
std::optional<Rect> find_barred_content_rect(const scene::Scene& scene) {
    const auto* timelapse = std::get_if<scene::TimelapseScene>(&scene);
    if (timelapse == nullptr) return std::nullopt;
    const Rect content_rect = find_content_rect(*timelapse);
    return content_rect.size() == timelapse->size() ? std::nullopt : std::optional(content_rect);
}

/// Returns the four parts of `image_rect` around `content_rect`, which is in the pixels of a scene of `scene_size`.
std::array<Rect, 4> compute_bar_rects(const Rect& content_rect, Size scene_size, const Rect& image_rect) {
    const Rect content = map_area_to_grid(Rect::from_size(scene_size), content_rect, image_rect.size(), 0)
                             .translate(image_rect.left, image_rect.top);
    return {Rect{image_rect.left, image_rect.top, content.left, image_rect.bottom},
            Rect{content.right, image_rect.top, image_rect.right, image_rect.bottom},
            Rect{content.left, image_rect.top, content.right, content.top},
            Rect{content.left, content.bottom, content.right, image_rect.bottom}};
}

}  // namespace

shared::ColourGrade make_colour_grade(const settings::Settings& settings) {
    return {.gain = std::exp2(settings.view.exposure),
            .contrast = settings.view.contrast,
            .saturation = settings.view.saturation,
            .knee = settings.view.as_shot ? 1.0F : kHighlightKnee};
}

Image<Rgb8> read_back_image(gpu::CommandList& commands, const gpu::Texture& texture) {
    const auto bgra = commands.download<Rgba8>(texture);
    Image<Rgb8> result(texture.size);
    parallel_for(result.height(), [&](int y) {
        std::ranges::transform(bgra.subspan(static_cast<std::size_t>(y) * result.width(), result.width()),
                               result.row(y).begin(), [](Rgba8 pixel) { return Rgb8(pixel.z, pixel.y, pixel.x); });
    });
    return result;
}

void draw_cross_fade(gpu::CommandList& commands, const gpu::Texture& first, const gpu::Texture& second,
                     float second_weight, const gpu::Texture& target) {
    commands.draw({.shader_name = "cross_fade",
                   .target = target,
                   .inputs = {{first}, {second}},
                   .uniforms = gpu::as_uniform_bytes(second_weight)});
}

Renderer::Renderer(gpu::CommandList& commands, const scene::Scene& scene, std::optional<std::size_t> max_grid_pixels)
    : commands_(commands),
      scene_pass_(std::visit([&](const auto& typed_scene) { return make_scene_pass(commands, typed_scene); }, scene)),
      max_grid_pixels_(max_grid_pixels.value_or(commands.device().get_memory_bytes() / kBytesPerGridPixel)),
      content_rect_(find_barred_content_rect(scene)) {}

Size Renderer::compute_max_grid_size(Size scene_size) const {
    const double memory_scale =
        std::sqrt(static_cast<double>(max_grid_pixels_) / static_cast<double>(scene_size.area()));
    const double dimension_scale = static_cast<double>(commands_.device().limits().maxImageDimension2D) /
                                   std::max(scene_size.width, scene_size.height);
    return scale_size(scene_size, std::min({1.0, memory_scale, dimension_scale}));
}

std::optional<std::string> Renderer::get_downscale_warning() const {
    const Size scene_size = get_image_size({});
    const Size grid_size = compute_max_grid_size(scene_size);
    if (grid_size == scene_size) return std::nullopt;
    return std::format("The scene is {}x{}, which is too large for {}; it is shown reduced to {}x{}.", scene_size.width,
                       scene_size.height, commands_.device().name(), grid_size.width, grid_size.height);
}

Size Renderer::compute_exact_grid_size(Size scene_size, Size displayed_size) const {
    const Size max_size = compute_max_grid_size(scene_size);
    return {std::min(displayed_size.width, max_size.width), std::min(displayed_size.height, max_size.height)};
}

Size Renderer::choose_draft_grid_size(Size scene_size, Size exact_size) const {
    const auto compute_octaves = [&](Size size) {
        return std::log2(static_cast<double>(exact_size.width) / size.width);
    };
    const auto compute_distance = [&](const auto& entry) { return std::abs(compute_octaves(entry.first)); };
    const auto nearest = std::ranges::min_element(grid_targets_.entries(), {}, compute_distance);
    if (nearest != grid_targets_.entries().end() && compute_distance(*nearest) < kMaxDraftScaleOctaves)
        return nearest->first;
    // Whole octaves give few distinct sizes, so their textures stay cached.
    const Size max_size = compute_max_grid_size(scene_size);
    return scale_size(max_size, std::exp2(std::round(compute_octaves(max_size))));
}

bool Renderer::record_next_style_pass(const RenderState& state, Size target_size) {
    if (!has_active_style(state.settings)) return false;
    const Size scene_size = get_image_size(state.settings);
    const Size displayed_size = compute_image_rect(scene_size, target_size, state.settings).size();
    return style_renderer_.record_next_pass(state, compute_exact_grid_size(scene_size, displayed_size));
}

bool Renderer::draw(const RenderState& state, const gpu::Texture& target, const DrawOptions& options) {
    const bool is_exact = draw_scene(state, target, options);
    if (content_rect_ && state.settings.view.layer == settings::ViewLayer::kComposite) {
        const Size scene_size = get_image_size(state.settings);
        const std::array<Rect, 4> bars =
            compute_bar_rects(*content_rect_, scene_size, compute_image_rect(scene_size, target.size, state.settings));
        const glm::vec4 black(0, 0, 0, 1);
        commands_.draw({.shader_name = "solid_colour",
                        .target = target,
                        .area = options.area,
                        .uniforms = gpu::as_uniform_bytes(black),
                        .scissors = bars});
    }
    return is_exact;
}

bool Renderer::draw_scene(const RenderState& state, const gpu::Texture& target, const DrawOptions& options) {
    const Size scene_size = get_image_size(state.settings);
    const Rect target_bounds = Rect::from_size(target.size);
    const Rect image_rect = compute_image_rect(scene_size, target.size, state.settings);
    const Rect area = intersect_rects(intersect_rects(image_rect, target_bounds), options.area.value_or(target_bounds));
    if (!options.area && area != target_bounds) commands_.clear(target, {options.background_colour, 1});
    if (area.empty()) return true;

    const Size exact_size = compute_exact_grid_size(scene_size, image_rect.size());
    const Size grid_size = options.draft ? choose_draft_grid_size(scene_size, exact_size) : exact_size;
    GridTargets& grid = grid_targets_.get_or_create(grid_size, [] { return GridTargets(); });
    const bool is_styled = has_active_style(state.settings);
    if (!is_styled && image_rect == target_bounds && grid_size == target.size) {
        scene_pass_->draw_image(state, target, area);
        return grid_size == exact_size;
    }
    commands_.ensure_texture(grid.lit, grid_size, target.format);
    const int margin_texels = kFilterMarginTexels + (is_styled ? grid_size.height / kStyleRadiusDivisor : 0);
    const Rect shaded_area = map_area_to_grid(image_rect, area, grid_size, margin_texels);
    scene_pass_->draw_image(state, grid.lit, shaded_area);
    // A hardware device computes a style's planes within one frame, so it never needs stale ones.
    const bool allow_stale_planes = options.draft && commands_.device().is_software();
    bool is_style_exact = true;
    if (!is_styled) {
        resample_to_target(grid.lit, image_rect, target, area);
    } else if (!settings::get_styles()[state.settings.style.index].renders_at_scene_resolution ||
               grid_size == image_rect.size()) {
        is_style_exact = style_renderer_.draw(state, grid.lit, image_rect, target, area, allow_stale_planes);
    } else {
        commands_.ensure_texture(grid.styled, grid_size, target.format);
        is_style_exact = style_renderer_.draw(state, grid.lit, Rect::from_size(grid_size), grid.styled, shaded_area,
                                              allow_stale_planes);
        resample_to_target(grid.styled, image_rect, target, area);
    }
    return is_style_exact && grid_size == exact_size;
}

void Renderer::resample_to_target(const gpu::Texture& grid, const Rect& image_rect, const gpu::Texture& target,
                                  const Rect& area) {
    if (grid.size == image_rect.size()) {
        commands_.blit(grid, area.translate(-image_rect.left, -image_rect.top), target, area);
        return;
    }
    const glm::vec2 scale = to_vec2(grid.size) / to_vec2(image_rect.size());
    const glm::vec2 offset = -glm::vec2(image_rect.left, image_rect.top) * scale;
    const Rect source_area = map_area_to_grid(image_rect, area, grid.size, kFilterMarginTexels);
    commands_.ensure_texture(upscale_intermediate_, {target.size.width, grid.size.height}, target.format);
    const UpscaleUniforms horizontal{{scale.x, 1}, {offset.x, 0}};
    commands_.draw({.shader_name = "upscale",
                    .target = upscale_intermediate_,
                    .area = Rect{area.left, source_area.top, area.right, source_area.bottom},
                    .inputs = {{grid}},
                    .uniforms = gpu::as_uniform_bytes(horizontal)});
    const UpscaleUniforms vertical{{1, scale.y}, {0, offset.y}};
    commands_.draw({.shader_name = "upscale",
                    .specialization_flags = kUpscaleVerticalFlag,
                    .target = target,
                    .area = area,
                    .inputs = {{upscale_intermediate_}},
                    .uniforms = gpu::as_uniform_bytes(vertical)});
}

Image<Rgb8> Renderer::render_image(const RenderState& state, Size size) {
    commands_.ensure_texture(offscreen_target_, size, kOutputFormat);
    draw(state, offscreen_target_);
    return read_back_image(commands_, offscreen_target_);
}

std::vector<settings::Settings> Renderer::list_shader_variants() const {
    std::vector<settings::Settings> result = scene_pass_->list_shader_variants();
    for (int style = 1; style < std::ssize(settings::get_styles()); ++style)
        result.push_back({.style = {.index = style}});
    return result;
}

}  // namespace lume::render
