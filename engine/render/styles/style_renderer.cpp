#include "engine/render/styles/style_renderer.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/render/placement.h"
#include "engine/render/styles/noise_tile.h"
#include "engine/settings/styles.h"

namespace lume::render {
namespace {

/// Each plane cache uses at most the device's memory divided by this.
constexpr std::size_t kPlaneCacheMemoryDivisor = 4;

/// The uniform block of shaders/styles/style.glsl.
struct StyleUniforms {
    glm::vec2 image_origin;
    glm::vec2 image_extent;
    glm::vec4 light_direction;
    std::array<float, settings::kMaxStyleParameterCount> parameters;
};

StylePlaneKind get_plane_kind(const RenderState& state) {
    return settings::get_styles()[state.settings.style.index].renders_at_scene_resolution ? StylePlaneKind::kRelief
                                                                                          : StylePlaneKind::kGuides;
}

}  // namespace

StyleRenderer::PlaneCache& StyleRenderer::get_cache(const RenderState& state) {
    return get_plane_kind(state) == StylePlaneKind::kRelief ? relief_cache_ : guide_cache_;
}

StylePlanes& StyleRenderer::get_or_create_planes(const RenderState& state, Size grid_size) {
    const StylePlaneKind kind = get_plane_kind(state);
    PlaneCache& cache = get_cache(state);
    const std::size_t entry_bytes = grid_size.area() * StylePlanes::get_bytes_per_pixel(kind);
    const std::size_t max_entry_count = commands_.device().get_memory_bytes() / kPlaneCacheMemoryDivisor / entry_bytes;
    // One entry for each geometry version, and one for a second grid size.
    cache.set_capacity(std::clamp<std::size_t>(max_entry_count, 1, scene_pass_.geometry_version_count() + 1));
    const PlaneKey key{scene_pass_.get_geometry_version(state), grid_size};
    // Superseded incomplete planes must not evict complete ones, which drafts can still use.
    cache.erase_if([&](const PlaneCache::Entry& entry) { return entry.first != key && !entry.second->is_complete(); });
    return *cache.get_or_create(
        key, [&] { return std::make_unique<StylePlanes>(commands_, scene_pass_, state, grid_size, kind); });
}

const StyleRenderer::PlaneCache::Entry* StyleRenderer::find_closest_complete_planes(const RenderState& state,
                                                                                    const PlaneKey& key) {
    const auto rank_entry = [&](const PlaneCache::Entry& entry) {
        return std::tuple(entry.second->is_complete(), entry.first.geometry_version == key.geometry_version,
                          entry.first == key);
    };
    const auto& entries = get_cache(state).entries();
    const auto best = std::ranges::max_element(entries, {}, rank_entry);
    return best != entries.end() && best->second->is_complete() ? &*best : nullptr;
}

bool StyleRenderer::record_next_pass(const RenderState& state, Size grid_size) {
    StylePlanes& planes = get_or_create_planes(state, grid_size);
    if (planes.is_complete()) return false;
    planes.record_next_pass();
    return true;
}

bool StyleRenderer::draw(const RenderState& state, const gpu::Texture& lit_image, const Rect& image_rect,
                         const gpu::Texture& target, const Rect& area, bool allow_stale_planes) {
    const PlaneKey key{scene_pass_.get_geometry_version(state), lit_image.size};
    const PlaneCache::Entry* cached = allow_stale_planes ? find_closest_complete_planes(state, key) : nullptr;
    StylePlanes& planes = cached != nullptr ? *cached->second : get_or_create_planes(state, lit_image.size);
    while (!planes.is_complete()) planes.record_next_pass();
    if (!noise_texture_) noise_texture_ = commands_.create_texture(generate_noise_tile(), VK_FORMAT_R8G8B8A8_UNORM);

    std::vector<gpu::TextureBinding> inputs = planes.bindings();
    inputs.insert(inputs.begin(), {lit_image, gpu::Filter::kLinear});
    inputs.push_back({noise_texture_, gpu::Filter::kLinearRepeat});
    const StyleUniforms uniforms{.image_origin = {image_rect.left, image_rect.top},
                                 .image_extent = to_vec2(image_rect.size()),
                                 .light_direction = {scene_pass_.get_key_light_direction(state.settings), 0},
                                 .parameters = state.settings.style.parameters[state.settings.style.index]};
    commands_.draw({.shader_name = settings::get_styles()[state.settings.style.index].name,
                    .target = target,
                    .area = area,
                    .inputs = std::move(inputs),
                    .uniforms = gpu::as_uniform_bytes(uniforms)});
    return cached == nullptr || cached->first == key;
}

}  // namespace lume::render
