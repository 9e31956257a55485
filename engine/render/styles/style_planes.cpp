#include "engine/render/styles/style_planes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/render/placement.h"

namespace lume::render {
namespace {

constexpr VkFormat kColourPlaneFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kVectorPlaneFormat = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat kReliefPlaneFormat = VK_FORMAT_R32G32B32A32_UINT;
constexpr float kNominalHeightPixels = 540;
/// The albedo is the most expensive pass, so it is split into this many horizontal bands.
constexpr int kAlbedoBandCount = 4;

/// The number of smoothed levels in the normal pyramid. Consecutive levels are half an octave apart.
constexpr int kNormalLevelCount = 7;
/// style_relief.frag packs this many scales into a texel, and reads one more level than that.
constexpr int kScalesPerReliefPlane = 4;
constexpr std::uint32_t kReliefCoarseFlag = 1;
/// The weight of albedo-derived detail on measured normals. Estimated normals get weight 1.
constexpr float kMeasuredNormalsDetailWeight = 0.4F;

/// The uniform block of style_bilateral.frag.
struct BilateralUniforms {
    glm::ivec2 tap_stride;
    float range_precision;
};

/// For shaders without a uniform block.
constexpr int kNoUniforms = 0;

}  // namespace

StylePlanes::StylePlanes(gpu::CommandList& commands, ScenePass& scene_pass, const RenderState& state, Size grid_size,
                         StylePlaneKind kind)
    : commands_(commands), grid_size_(grid_size) {
    const gpu::TextureBinding albedo{commands.create_texture(grid_size, kColourPlaneFormat), gpu::Filter::kLinear};
    const gpu::TextureBinding normals{commands.create_texture(grid_size, kVectorPlaneFormat), gpu::Filter::kLinear};
    for (int i = 0; i < kAlbedoBandCount; ++i) {
        const Rect band{0, grid_size.height * i / kAlbedoBandCount, grid_size.width,
                        grid_size.height * (i + 1) / kAlbedoBandCount};
        pending_passes_.emplace_back(
            [&scene_pass, state, albedo, band] { scene_pass.draw_albedo(state, albedo.texture, band); });
    }
    pending_passes_.emplace_back(
        [&scene_pass, state, albedo, normals] { scene_pass.draw_normals(state, albedo.texture, normals.texture); });
    bindings_ =
        kind == StylePlaneKind::kRelief
            ? enqueue_relief(albedo, normals, scene_pass.has_measured_normals() ? kMeasuredNormalsDetailWeight : 1)
            : enqueue_guides(albedo, normals);
}

void StylePlanes::record_next_pass() {
    pending_passes_.front()();
    pending_passes_.pop_front();
}

glm::vec2 StylePlanes::to_uv_offset(float nominal_pixels, float min_grid_pixels) const {
    return std::max(nominal_pixels / kNominalHeightPixels * static_cast<float>(grid_size_.height), min_grid_pixels) /
           to_vec2(grid_size_);
}

Size StylePlanes::compute_level_size(float texel_size) const {
    return scale_size(grid_size_,
                      std::min(kNominalHeightPixels / texel_size / static_cast<float>(grid_size_.height), 1.0F));
}

template <typename Uniforms>
gpu::TextureBinding StylePlanes::enqueue_pass(std::string_view shader_name, Size size, VkFormat format,
                                              std::vector<gpu::TextureBinding> inputs, Uniforms uniforms,
                                              std::uint32_t specialization_flags) {
    gpu::FullscreenPass pass{.shader_name = shader_name,
                             .specialization_flags = specialization_flags,
                             .target = commands_.create_texture(size, format),
                             .inputs = std::move(inputs)};
    // Integer formats do not support linear filtering.
    const gpu::TextureBinding output{pass.target,
                                     format == kReliefPlaneFormat ? gpu::Filter::kNearest : gpu::Filter::kLinear};
    pending_passes_.emplace_back([this, pending = std::move(pass), uniforms]() mutable {
        pending.uniforms = gpu::as_uniform_bytes(uniforms);
        commands_.draw(pending);
    });
    return output;
}

gpu::TextureBinding StylePlanes::enqueue_bilateral_filter(gpu::TextureBinding source, float tap_spacing,
                                                          float range_scale) {
    const glm::ivec2 tap_stride = glm::round(to_uv_offset(tap_spacing, 1) * to_vec2(grid_size_));
    for (const glm::ivec2 axis : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        source = enqueue_pass("style_bilateral", grid_size_, source.texture.format, {source},
                              BilateralUniforms{axis * tap_stride, 1 / (range_scale * range_scale)});
    }
    return source;
}

gpu::TextureBinding StylePlanes::enqueue_downsampling(gpu::TextureBinding source,
                                                      std::initializer_list<float> texel_sizes) {
    for (const float texel_size : texel_sizes) {
        source = enqueue_pass("style_downsample", compute_level_size(texel_size), source.texture.format, {source},
                              to_uv_offset(texel_size));
    }
    return source;
}

std::vector<gpu::TextureBinding> StylePlanes::enqueue_relief(const gpu::TextureBinding& albedo,
                                                             const gpu::TextureBinding& normals,
                                                             float albedo_detail_weight) {
    std::vector<gpu::TextureBinding> levels{enqueue_pass("style_normal_detail", grid_size_, kVectorPlaneFormat,
                                                         {albedo, normals},
                                                         glm::vec3(to_uv_offset(0.8F, 0.6F), albedo_detail_weight))};
    for (int level = 0; level < kNormalLevelCount; ++level) {
        const float texel_size = std::pow(std::numbers::sqrt2_v<float>, static_cast<float>(level));
        levels.push_back(enqueue_downsampling(levels.back(), {texel_size}));
    }
    // The coarse variant of the shader ignores its last level, but the binding must be valid.
    levels.push_back(levels.back());
    const auto enqueue_packing = [&](int first_level, std::uint32_t specialization_flags) {
        std::vector<gpu::TextureBinding> inputs(levels.begin() + first_level,
                                                levels.begin() + first_level + kScalesPerReliefPlane + 1);
        inputs.push_back(albedo);
        return enqueue_pass("style_relief", grid_size_, kReliefPlaneFormat, inputs, 1.0F / to_vec2(grid_size_),
                            specialization_flags);
    };
    return {enqueue_packing(0, 0), enqueue_packing(kScalesPerReliefPlane, kReliefCoarseFlag)};
}

std::vector<gpu::TextureBinding> StylePlanes::enqueue_guides(const gpu::TextureBinding& albedo,
                                                             const gpu::TextureBinding& normals) {
    const gpu::TextureBinding denoised_albedo = enqueue_bilateral_filter(albedo, 1, 0.12F);
    const gpu::TextureBinding flat_albedo =
        enqueue_bilateral_filter(enqueue_bilateral_filter(denoised_albedo, 2.6F, 0.14F), 7, 0.1F);

    const gpu::TextureBinding features =
        enqueue_pass("style_features", grid_size_, kColourPlaneFormat, {denoised_albedo, normals}, kNoUniforms);
    const gpu::TextureBinding tensor = enqueue_pass("style_structure_tensor", compute_level_size(2), kVectorPlaneFormat,
                                                    {features}, to_uv_offset(1, 0.7F));
    const gpu::TextureBinding smoothed_tensor = enqueue_downsampling(tensor, {2, 3});
    const gpu::TextureBinding edges = enqueue_pass("style_edges", grid_size_, kColourPlaneFormat,
                                                   {features, smoothed_tensor}, to_uv_offset(0.8F, 0.6F));
    const gpu::TextureBinding edge_density = enqueue_downsampling(edges, {2, 4, 7});
    const gpu::TextureBinding smoothed_normals = enqueue_downsampling(normals, {2, 4, 6, 8});

    return {enqueue_pass("style_guide", grid_size_, kColourPlaneFormat, {edges, edge_density, normals},
                         to_uv_offset(1.5F, 1)),
            enqueue_pass("style_flatten", grid_size_, kColourPlaneFormat, {albedo, flat_albedo, smoothed_normals},
                         kNoUniforms)};
}

}  // namespace lume::render
