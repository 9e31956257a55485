#include "engine/render/timelapse/factor_textures.h"

#include <algorithm>

#include "engine/render/edits/rasterisation.h"
#include "engine/render/placement.h"

namespace lume::render {
namespace {

/// Returns the number of ShadowTextures that fit in a quarter of `device_bytes`, and at least 1.
std::size_t compute_shadow_cache_capacity(std::size_t device_bytes, Size grid_size) {
    const std::size_t bytes_per_span = grid_size.area() * 2 * sizeof(scene::SunlitIntervals);
    return std::max<std::size_t>(device_bytes / 4 / bytes_per_span, 1);
}

}  // namespace

FactorTextures::FactorTextures(gpu::CommandList& commands, const scene::TimelapseScene& scene, Size grid_size)
    : commands_(commands),
      scene_(scene),
      grid_size_(grid_size),
      regions_(partition_sky_regions(scene, grid_size)),
      shadow_cache_(compute_shadow_cache_capacity(commands.device().get_memory_bytes(), grid_size)) {}

std::vector<gpu::TextureBinding> FactorTextures::update_surface_textures(EditedPlanes& planes, const EditList& edits) {
    commands_.ensure_texture(orientation_texture_, grid_size_, VK_FORMAT_R32G32_UINT);
    const bool is_new = commands_.ensure_texture(surface_texture_, grid_size_, VK_FORMAT_R32G32B32A32_UINT);
    const Rect scene_rect = Rect::from_size(scene_.size());
    const Rect dirty = is_new ? scene_rect : compute_dirty_rect(uploaded_edits_, edits, scene_.size());
    if (!dirty.empty()) {
        const Rect area = map_area_to_grid(scene_rect, dirty, grid_size_, 1);
        const auto surface_texels = commands_.stage_upload<SurfaceTexel>(surface_texture_, area);
        const auto orientation_texels = commands_.stage_upload<OrientationTexel>(orientation_texture_, area);
        downsample_surface(planes.apply_edits(edits), grid_size_, area, surface_texels, orientation_texels);
    }
    uploaded_edits_ = edits;
    return {{surface_texture_}, {orientation_texture_}};
}

const ShadowTextures& FactorTextures::get_shadow_textures(int span_index) {
    return shadow_cache_.get_or_create(span_index, [&] {
        constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_UINT;
        const Image<scene::SunlitIntervals>& intervals = scene_.shadow_spans[span_index].intervals;
        if (!is_downsampled()) {
            const gpu::Texture texture = commands_.create_texture(intervals, kFormat);
            return ShadowTextures{texture, texture};
        }
        ShadowTextures textures{commands_.create_texture(grid_size_, kFormat),
                                commands_.create_texture(grid_size_, kFormat)};
        const auto primary_texels =
            commands_.stage_upload<scene::SunlitIntervals>(textures.primary, Rect::from_size(grid_size_));
        const auto secondary_texels =
            commands_.stage_upload<scene::SunlitIntervals>(textures.secondary, Rect::from_size(grid_size_));
        downsample_shadows(intervals, grid_size_, primary_texels, secondary_texels);
        return textures;
    });
}

}  // namespace lume::render
