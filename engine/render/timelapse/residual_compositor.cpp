#include "engine/render/timelapse/residual_compositor.h"

#include <algorithm>

#include "engine/media/image/image_io.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::render {

gpu::Texture ResidualCompositor::get_residual_texture(int frame, Size grid_size) {
    return residual_cache_.get_or_create({frame, grid_size}, [&] {
        Image<Rgb8> residual = media::decode_jpeg(scene_.residual_jpegs[frame], scene_.size());
        if (residual.size() != grid_size) residual = media::resample_image(residual, grid_size);
        gpu::Texture texture = commands_.create_texture(grid_size, VK_FORMAT_R8G8B8A8_UNORM);
        std::ranges::transform(residual.pixels(),
                               commands_.stage_upload<Rgba8>(texture, Rect::from_size(grid_size)).begin(),
                               [](Rgb8 pixel) { return Rgba8(pixel, 255); });
        return texture;
    });
}

void ResidualCompositor::draw(const gpu::Texture& relit, const gpu::Texture& as_shot, double frame, float amount,
                              const gpu::Texture& target, const Rect& area) {
    const scene::LerpSample sample = scene::make_lerp_sample(frame, scene_.frame_count());
    const glm::vec2 uniforms(amount, sample.upper_weight);
    commands_.draw({.shader_name = "timelapse_residual",
                    .target = target,
                    .area = area,
                    .inputs = {{relit},
                               {as_shot},
                               {get_residual_texture(sample.lower_index, target.size)},
                               {get_residual_texture(sample.upper_weight > 0 ? sample.upper_index : sample.lower_index,
                                                     target.size)}},
                    .uniforms = gpu::as_uniform_bytes(uniforms)});
}

}  // namespace lume::render
