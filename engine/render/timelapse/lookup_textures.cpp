#include "engine/render/timelapse/lookup_textures.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/parallel.h"

namespace lume::render {
namespace {

static_assert(shared::kLobeTexelCount == scene::TimelapseScene::kLobeSampleCount);

Image<glm::vec2> make_lobe_image(const scene::TimelapseScene& scene) {
    using shared::kLobeTexelCount;
    Image<glm::vec2> image({shared::kLobeTexelCount, 1});
    for (int i = 0; i < shared::kLobeTexelCount; ++i)
        image[i] = {scene.lobe[i], scene.lobe[(i + 1) % shared::kLobeTexelCount]};
    return image;
}

/// Writes the sky image at the fractional `frame` to `texels`, interpolating with 8-bit fixed-point weights.
void interpolate_sky_image(const scene::TimelapseScene& scene, double frame, std::span<Rgba8> texels) {
    const scene::LerpSample sample = scene::locate_sky_images(scene, frame);
    const auto weight = static_cast<std::uint32_t>(sample.upper_weight * 256);
    std::ranges::transform(scene.sky.images[sample.lower_index].pixels(), scene.sky.images[sample.upper_index].pixels(),
                           texels.begin(), [weight](glm::uvec3 previous, glm::uvec3 next) {
                               return Rgba8((previous * (256 - weight) + next * weight + 128U) >> 8U, 255);
                           });
}

}  // namespace

LookupTextures::LookupTextures(gpu::CommandList& commands, const scene::TimelapseScene& scene)
    : commands_(commands),
      scene_(scene),
      lobe_texture_(commands.create_texture(make_lobe_image(scene), VK_FORMAT_R32G32_SFLOAT)) {}

gpu::TextureBinding LookupTextures::upload_sky_layers(const LightingTable& table) {
    // A scene without sky still needs a binding. A power-of-two size would make the driver compile another variant.
    constexpr Size kPlaceholderSize{3, 3};
    const auto& images = scene_.sky.images;
    const int layer_count = static_cast<int>(table.sky_frames.size());
    commands_.ensure_texture(sky_texture_, images.empty() ? kPlaceholderSize : images.front().size(),
                             VK_FORMAT_R8G8B8A8_UNORM, layer_count);
    if (images.empty()) return {sky_texture_, gpu::Filter::kLinear};
    std::vector<std::span<Rgba8>> layers(layer_count);
    for (int i = 0; i < layer_count; ++i)
        layers[i] = commands_.stage_upload<Rgba8>(sky_texture_, Rect::from_size(sky_texture_.size), i);
    parallel_for(layer_count, [&](int i) { interpolate_sky_image(scene_, table.sky_frames[i], layers[i]); });
    return {sky_texture_, gpu::Filter::kLinear};
}

gpu::TextureBinding LookupTextures::upload_lighting_table(const LightingTable& table) {
    if (!table.is_sliced()) return get_lobe_input();
    constexpr int kColumnCount = sizeof(shared::LightingUniforms) / sizeof(glm::vec4);
    commands_.ensure_texture(table_texture_, {kColumnCount, static_cast<int>(table.rows.size())},
                             VK_FORMAT_R32G32B32A32_SFLOAT);
    const std::span<glm::vec4> texels =
        commands_.stage_upload<glm::vec4>(table_texture_, Rect::from_size(table_texture_.size));
    std::ranges::copy(std::as_bytes(std::span(table.rows)), std::as_writable_bytes(texels).begin());
    return {table_texture_};
}

}  // namespace lume::render
