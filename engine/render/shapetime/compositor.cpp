#include "engine/render/shapetime/compositor.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "shaders/shared/shape_uniforms.h"

namespace lume::render {
namespace {

static_assert(shared::kMaxLayerCount == settings::kMaxShapeLayerCount);
static_assert(shared::kMethodTime == static_cast<int>(settings::ShapeMethod::kTime));

/// The composite cache holds about this many pixels, within the limits on its entry count.
constexpr std::size_t kCompositeCachePixels = 1 << 26;
constexpr std::size_t kMinCachedComposites = 4;
constexpr std::size_t kMaxCachedComposites = 32;
constexpr std::size_t kCachedGridSizesPerView = 3;
/// The approximate number of disparity samples per layer. It is prime, so that the stride seldom aligns with rows.
constexpr std::size_t kCodeSamplesPerLayer = 1009;

/// The transparency of the first layer at full fade strength.
constexpr float kMaxFade = 0.9F;
/// Tints are normalised to unit luminance. This floor limits the gain that a dark tint receives.
constexpr float kMinTintLuminance = 0.4F;

// Lengths are the grid's height divided by these, so that the preview and an export of any size agree.
constexpr float kOutlineRadiusDivisor = 500;
constexpr float kOccluderTexelDivisor = 160;
constexpr float kNormalFitRadiusDivisor = 45;

// The specialisation flags of shape_select.frag and shape_resolve.frag.
constexpr std::uint32_t kSelectMultipleExposureFlag = 1;
constexpr std::uint32_t kResolveOutlineFlag = 1;
constexpr std::uint32_t kResolveShadowFlag = 2;

int to_shape_output_mode(settings::ViewLayer view_layer) {
    if (view_layer == settings::ViewLayer::kLayers) return shared::kOutputLayerIndex;
    return view_layer == settings::ViewLayer::kDepth ? shared::kOutputDepth : shared::kOutputColour;
}

}  // namespace

ShapeCompositor::ShapeCompositor(gpu::CommandList& commands, const scene::ShapeScene& scene)
    : commands_(commands),
      scene_(scene),
      code_range_(estimate_code_range(scene.views[0])),
      layer_cache_(kCachedGridSizesPerView * scene.views.size()),
      composite_cache_(
          std::clamp(kCompositeCachePixels / scene.size().area(), kMinCachedComposites, kMaxCachedComposites)) {}

ShapeCompositor::DisparityCodeRange ShapeCompositor::estimate_code_range(const scene::ShapeView& view) {
    std::vector<std::uint16_t> codes;
    for (const scene::ShapeLayer& layer : view.layers) {
        const std::size_t pixel_count = layer.disparity.size().area();
        const std::size_t stride = pixel_count / kCodeSamplesPerLayer + 1;
        for (std::size_t i = 0; i < pixel_count; i += stride) codes.push_back(layer.disparity[i]);
    }
    std::ranges::sort(codes);
    // Adding 1 keeps the range non-empty for a scene of constant depth.
    return {.far_code = static_cast<float>(codes[codes.size() / 100]),
            .near_code = static_cast<float>(codes[codes.size() - 1 - codes.size() / 1000] + 1)};
}

void ShapeCompositor::update_gbuffer(const CompositeDescriptor& descriptor) {
    CompositeDescriptor key = descriptor;
    key.outline_strength = key.shadow_strength = 0;
    if (std::exchange(gbuffer_key_, key) == key) return;

    const scene::ShapeView& view = scene_.views[descriptor.eye];
    const float disparity_scale = scene_.disparity_step / scene_.subject_disparity_range;
    const auto interval_count = static_cast<float>(std::max(scene_.frame_count() - 1, 1));
    // If no layer has a depth offset, the stored assignment stays valid at the pixels whose layer is still visible.
    const bool has_valid_labels =
        descriptor.solution || descriptor.arrangement.depth_offsets == settings::LayerArrangement().depth_offsets;
    shared::ShapeSelectUniforms uniforms{
        .disparity_scale = disparity_scale,
        .disparity_bias = -code_range_.far_code * disparity_scale,
        .max_disparity = (code_range_.near_code - code_range_.far_code) * disparity_scale,
        .order_sign = descriptor.order == settings::ShapeOrder::kFront ? 1.0F : -1.0F,
        .tint_strength = descriptor.tint_strength,
        .fade_per_layer = kMaxFade * descriptor.fade_strength / interval_count,
        .method = static_cast<int>(descriptor.method),
        .output_mode = to_shape_output_mode(descriptor.view_layer),
        .use_labels = descriptor.method == settings::ShapeMethod::kMarkov && has_valid_labels ? 1 : 0};
    for (int i = 0; i < scene_.frame_count(); ++i) {
        const bool is_visible = !descriptor.arrangement.hidden[i];
        const glm::vec3 tint =
            glm::mix(descriptor.first_layer_tint, descriptor.last_layer_tint, static_cast<float>(i) / interval_count);
        uniforms.gain_and_visibility[i] = {view.layers[i].gain, is_visible ? 1 : 0};
        uniforms.tint_and_offset[i] = {tint / std::max(shared::luminance(tint), kMinTintLuminance),
                                       descriptor.arrangement.depth_offsets[i]};
        if (is_visible) uniforms.last_visible_layer = i;
    }

    const ShapeLayerTextures& layers = layer_cache_.get_or_create({descriptor.eye, descriptor.grid_size}, [&] {
        return upload_shape_layers(commands_, view, descriptor.grid_size);
    });
    const auto& labels = descriptor.solution ? (*descriptor.solution)[descriptor.eye] : view.assignments;
    upload_shape_labels(commands_, labels[static_cast<int>(descriptor.order)], descriptor.grid_size, labels_);
    commands_.ensure_texture(gbuffer_, descriptor.grid_size, VK_FORMAT_R32G32B32A32_SFLOAT);
    commands_.draw({.shader_name = "shape_select",
                    .specialization_flags =
                        descriptor.method == settings::ShapeMethod::kExposure ? kSelectMultipleExposureFlag : 0U,
                    .target = gbuffer_,
                    .inputs = {{layers.colours}, {layers.disparities}, {labels_}},
                    .uniforms = gpu::as_uniform_bytes(uniforms)});
}

void ShapeCompositor::resolve_gbuffer(const CompositeDescriptor& descriptor, const gpu::Texture& target) {
    const auto height = static_cast<float>(descriptor.grid_size.height);
    const shared::ShapeResolveUniforms uniforms{
        .outline_colour = {descriptor.outline_colour, descriptor.outline_strength},
        .outline_radius_pixels = std::max(height / kOutlineRadiusDivisor, 1.0F),
        .shadow_strength = descriptor.shadow_strength,
        .occluder_texel_pixels = std::max(height / kOccluderTexelDivisor, 1.0F)};
    const bool has_outline = descriptor.outline_strength > 0;
    const bool has_shadow = descriptor.shadow_strength > 0;
    if (has_shadow) {
        const auto count_texels = [&](int pixel_count) {
            return static_cast<int>(std::ceil(static_cast<float>(pixel_count) / uniforms.occluder_texel_pixels));
        };
        const Size map_size{count_texels(descriptor.grid_size.width), count_texels(descriptor.grid_size.height)};
        for (gpu::Texture& map : occluder_maps_) commands_.ensure_texture(map, map_size, VK_FORMAT_R16G16B16A16_SFLOAT);
        commands_.draw({.shader_name = "shape_occluders",
                        .target = occluder_maps_[0],
                        .inputs = {{gbuffer_}},
                        .uniforms = gpu::as_uniform_bytes(uniforms)});
        for (const int axis : {0, 1}) {
            const glm::ivec2 direction(1 - axis, axis);
            commands_.draw({.shader_name = "shape_blur",
                            .target = occluder_maps_[1 - axis],
                            .inputs = {{occluder_maps_[axis]}},
                            .uniforms = gpu::as_uniform_bytes(direction)});
        }
    }
    // Without shadows the shader does not sample this binding, but it must be valid.
    const gpu::TextureBinding occluders =
        has_shadow ? gpu::TextureBinding{occluder_maps_[0], gpu::Filter::kLinear} : gpu::TextureBinding{gbuffer_};
    commands_.draw(
        {.shader_name = "shape_resolve",
         .specialization_flags = (has_outline ? kResolveOutlineFlag : 0U) | (has_shadow ? kResolveShadowFlag : 0U),
         .target = target,
         .inputs = {{gbuffer_}, occluders},
         .uniforms = gpu::as_uniform_bytes(uniforms)});
}

gpu::Texture ShapeCompositor::get_composite(const CompositeDescriptor& descriptor) {
    return composite_cache_.get_or_create(descriptor, [&] {
        gpu::Texture target = commands_.create_texture(descriptor.grid_size, VK_FORMAT_R8G8B8A8_UNORM);
        if (descriptor.view_layer == settings::ViewLayer::kNormals) {
            draw_normals(descriptor, NormalEncoding::kColour, target);
        } else {
            update_gbuffer(descriptor);
            resolve_gbuffer(descriptor, target);
        }
        return target;
    });
}

void ShapeCompositor::draw_normals(const CompositeDescriptor& descriptor, NormalEncoding encoding,
                                   const gpu::Texture& target) {
    update_gbuffer(descriptor);
    const float grid_scale = static_cast<float>(descriptor.grid_size.width) / static_cast<float>(scene_.size().width);
    const shared::ShapeNormalsUniforms uniforms{
        .radius_pixels = std::max(static_cast<float>(descriptor.grid_size.height) / kNormalFitRadiusDivisor, 2.0F),
        .height_scale = scene_.depth_per_disparity * scene_.subject_disparity_range * grid_scale,
        .encode_as_colour = encoding == NormalEncoding::kColour ? 1.0F : 0.0F};
    commands_.draw({.shader_name = "shape_normals",
                    .target = target,
                    .inputs = {{gbuffer_}},
                    .uniforms = gpu::as_uniform_bytes(uniforms)});
}

}  // namespace lume::render
