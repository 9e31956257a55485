#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "engine/core/embedded.h"
#include "engine/gpu/device.h"

namespace lume::gpu {

/// Sampler state. Addressing clamps to the edge unless the name says "repeat".
enum class Filter { kNearest, kLinear, kLinearRepeat };

/// The push constants of every pass, as declared in shaders/common/pass.glsl.
struct PassConstants {
    float target_width = 0;
    float target_height = 0;
    /// The dither amplitude: 1/255 for an 8-bit target, otherwise 0.
    float quantisation_step = 0;
};

/// Creates render passes, layouts, pipelines and samplers on first use, and caches them.
/// Every pipeline has one uniform buffer at binding 0, and combined image samplers from binding 1.
class PipelineCache {
public:
    struct Layout {
        Handle<VkDescriptorSetLayout> descriptor_set;
        Handle<VkPipelineLayout> pipeline;
    };

    /// `shaders` holds SPIR-V modules named by file stem, and must include the vertex shader "fullscreen".
    PipelineCache(const Device& device, std::span<const EmbeddedFile> shaders) : device_(device), shaders_(shaders) {}

    /// Returns a render pass that loads and stores one colour attachment in VK_IMAGE_LAYOUT_GENERAL.
    [[nodiscard]] VkRenderPass get_render_pass(VkFormat format);
    [[nodiscard]] const Layout& get_layout(std::size_t texture_count);
    /// Bit i of `specialization_flags` is the value of the fragment shader's boolean specialisation constant i.
    [[nodiscard]] VkPipeline get_pipeline(std::string_view shader_name, std::uint32_t specialization_flags,
                                          VkFormat target_format, std::size_t texture_count);
    [[nodiscard]] VkSampler get_sampler(Filter filter);

private:
    /// The arguments of get_pipeline.
    using PipelineKey = std::tuple<std::string, std::uint32_t, VkFormat, std::size_t>;

    [[nodiscard]] Handle<VkShaderModule> create_shader_module(std::string_view name) const;

    const Device& device_;
    std::span<const EmbeddedFile> shaders_;
    std::map<VkFormat, Handle<VkRenderPass>> render_passes_;
    std::map<std::size_t, Layout> layouts_;
    std::map<PipelineKey, Handle<VkPipeline>> pipelines_;
    std::map<Filter, Handle<VkSampler>> samplers_;
};

}  // namespace lume::gpu
