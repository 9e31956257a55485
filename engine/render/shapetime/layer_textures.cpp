#include "engine/render/shapetime/layer_textures.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "shaders/shared/shape_uniforms.h"

namespace lume::render {
namespace {

/// Returns the scene pixels that grid texel (x, y) covers.
Rect compute_texel_footprint(int x, int y, Size scene_size, Size grid_size) {
    // index * scene_length / grid_length, rounded to nearest.
    const auto scale_index = [](int index, int scene_length, int grid_length) {
        return (2 * index * scene_length + grid_length) / (2 * grid_length);
    };
    return {scale_index(x, scene_size.width, grid_size.width), scale_index(y, scene_size.height, grid_size.height),
            scale_index(x + 1, scene_size.width, grid_size.width),
            scale_index(y + 1, scene_size.height, grid_size.height)};
}

/// Sets each grid texel to `sample(x, y, footprint)`, where (x, y) is the scene pixel at the centre of its footprint.
template <typename Texel, typename Sampler>
void point_sample_grid(std::span<Texel> texels, Size scene_size, Size grid_size, Sampler sample) {
    parallel_for(grid_size.height, [&](int y) {
        Texel* row = &texels[static_cast<std::size_t>(y) * grid_size.width];
        for (int x = 0; x < grid_size.width; ++x) {
            const Rect footprint = scene_size == grid_size ? Rect{x, y, x + 1, y + 1}
                                                           : compute_texel_footprint(x, y, scene_size, grid_size);
            row[x] = sample((footprint.left + footprint.right) / 2, (footprint.top + footprint.bottom) / 2, footprint);
        }
    });
}

/// Averages the colour channels, and point-samples alpha, which is categorical.
void downsample_layer_image(const Image<Rgba8>& image, Size grid_size, std::span<Rgba8> texels) {
    const Image<Rgb8> colours =
        media::resample_image(map_pixels(image, [](Rgba8 pixel) { return Rgb8(pixel); }), grid_size);
    point_sample_grid(texels, image.size(), grid_size,
                      [&](int x, int y, const Rect& /*footprint*/) { return Rgba8(0, 0, 0, image(x, y).a); });
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = {colours[i], texels[i].a};
}

/// Returns true if the boundary of the subject mask crosses or borders `footprint`, whose centre is (x, y).
/// It tests the centre and the four pixels just outside the footprint on the same row and column.
bool is_on_silhouette(const Image<Rgba8>& image, int x, int y, const Rect& footprint) {
    constexpr int kSampleCount = 5;
    const auto sample_mask = [&](int u, int v) { return image(u, v).a == scene::ShapeLayer::kSubjectAlpha ? 1 : 0; };
    const Rect border = intersect_rects(footprint.expand(1), Rect::from_size(image.size()));
    const int subject_count = sample_mask(x, y) + sample_mask(border.left, y) + sample_mask(border.right - 1, y) +
                              sample_mask(x, border.top) + sample_mask(x, border.bottom - 1);
    return subject_count > 0 && subject_count < kSampleCount;
}

std::uint16_t pack_disparity_texel(const scene::ShapeLayer& layer, int x, int y, const Rect& footprint) {
    constexpr unsigned kFlagMask = shared::kUnknownDepthFlag | shared::kSilhouetteFlag;
    const unsigned flags = (layer.sigma(x, y) == scene::ShapeLayer::kUnknownSigmaCode ? shared::kUnknownDepthFlag : 0) |
                           (is_on_silhouette(layer.image, x, y, footprint) ? shared::kSilhouetteFlag : 0);
    return static_cast<std::uint16_t>((layer.disparity(x, y) & ~kFlagMask) | flags);
}

}  // namespace

ShapeLayerTextures upload_shape_layers(gpu::CommandList& commands, const scene::ShapeView& view, Size grid_size) {
    const int layer_count = static_cast<int>(view.layers.size());
    const ShapeLayerTextures textures{commands.create_texture(grid_size, VK_FORMAT_R8G8B8A8_UNORM, layer_count),
                                      commands.create_texture(grid_size, VK_FORMAT_R16_UINT, layer_count)};
    for (int i = 0; i < layer_count; ++i) {
        const scene::ShapeLayer& layer = view.layers[i];
        const Size scene_size = layer.image.size();
        if (scene_size == grid_size) {
            commands.upload(textures.colours, layer.image, i);
        } else {
            downsample_layer_image(layer.image, grid_size,
                                   commands.stage_upload<Rgba8>(textures.colours, Rect::from_size(grid_size), i));
        }
        point_sample_grid(commands.stage_upload<std::uint16_t>(textures.disparities, Rect::from_size(grid_size), i),
                          scene_size, grid_size, [&](int x, int y, const Rect& footprint) {
                              return pack_disparity_texel(layer, x, y, footprint);
                          });
    }
    return textures;
}

void upload_shape_labels(gpu::CommandList& commands, const scene::LayerAssignment& labels, Size grid_size,
                         gpu::Texture& texture) {
    commands.ensure_texture(texture, grid_size, VK_FORMAT_R8_UINT);
    point_sample_grid(commands.stage_upload<std::uint8_t>(texture, Rect::from_size(grid_size)), labels.size(),
                      grid_size, [&](int x, int y, const Rect& /*footprint*/) { return labels(x, y); });
}

}  // namespace lume::render
