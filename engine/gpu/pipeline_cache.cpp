#include "engine/gpu/pipeline_cache.h"

#include <algorithm>
#include <array>
#include <format>
#include <stdexcept>
#include <vector>

namespace lume::gpu {
namespace {

constexpr std::uint32_t kSpecializationConstantCount = 8;

/// Creates a pipeline with no vertex input and no blending, whose viewport and scissor are dynamic.
Handle<VkPipeline> create_fullscreen_pipeline(VkDevice device, std::span<const VkPipelineShaderStageCreateInfo> stages,
                                              VkPipelineLayout layout, VkRenderPass render_pass) {
    const VkPipelineVertexInputStateCreateInfo vertex_input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo input_assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample_state{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState blend_attachment{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &blend_attachment};
    const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = dynamic_states.size(),
                                                   .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = static_cast<std::uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertex_input,
                                            .pInputAssemblyState = &input_assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample_state,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout,
                                            .renderPass = render_pass};
    VkPipeline raw_handle{};
    check_result(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &raw_handle),
                 "create a graphics pipeline");
    return {raw_handle, [device](VkPipeline pipeline) { vkDestroyPipeline(device, pipeline, nullptr); }};
}

}  // namespace

VkRenderPass PipelineCache::get_render_pass(VkFormat format) {
    auto& pass = render_passes_[format];
    if (pass) return pass.get();
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    pass = create_handle(device_.get(), vkCreateRenderPass, vkDestroyRenderPass,
                         {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                          .attachmentCount = 1,
                          .pAttachments = &attachment,
                          .subpassCount = 1,
                          .pSubpasses = &subpass});
    return pass.get();
}

const PipelineCache::Layout& PipelineCache::get_layout(std::size_t texture_count) {
    Layout& layout = layouts_[texture_count];
    if (layout.pipeline) return layout;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t i = 0; i <= texture_count; ++i) {
        bindings.push_back({i, i == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                            1, VK_SHADER_STAGE_FRAGMENT_BIT});
    }
    layout.descriptor_set = create_handle(device_.get(), vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                           .pBindings = bindings.data()});
    VkDescriptorSetLayout set_layout = layout.descriptor_set.get();
    const VkPushConstantRange push_constant_range{VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(PassConstants)};
    layout.pipeline = create_handle(device_.get(), vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                    {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1,
                                     .pSetLayouts = &set_layout,
                                     .pushConstantRangeCount = 1,
                                     .pPushConstantRanges = &push_constant_range});
    return layout;
}

VkPipeline PipelineCache::get_pipeline(std::string_view shader_name, std::uint32_t specialization_flags,
                                       VkFormat target_format, std::size_t texture_count) {
    auto& pipeline = pipelines_[{std::string(shader_name), specialization_flags, target_format, texture_count}];
    if (pipeline) return pipeline.get();
    std::array<VkBool32, kSpecializationConstantCount> values{};
    std::array<VkSpecializationMapEntry, kSpecializationConstantCount> entries{};
    for (std::uint32_t i = 0; i < kSpecializationConstantCount; ++i) {
        values[i] = specialization_flags >> i & 1U;
        entries[i] = {i, static_cast<std::uint32_t>(i * sizeof(VkBool32)), sizeof(VkBool32)};
    }
    const VkSpecializationInfo specialization_info{kSpecializationConstantCount, entries.data(), sizeof(values),
                                                   values.data()};
    const auto vertex_module = create_shader_module("fullscreen");
    const auto fragment_module = create_shader_module(shader_name);
    constexpr auto kStageType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    const std::array<VkPipelineShaderStageCreateInfo, 2> stages{{
        {kStageType, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex_module.get(), "main"},
        {kStageType, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_module.get(), "main", &specialization_info},
    }};
    pipeline = create_fullscreen_pipeline(device_.get(), stages, get_layout(texture_count).pipeline.get(),
                                          get_render_pass(target_format));
    return pipeline.get();
}

VkSampler PipelineCache::get_sampler(Filter filter) {
    auto& sampler = samplers_[filter];
    if (sampler) return sampler.get();
    const VkFilter texel_filter = filter == Filter::kNearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    const VkSamplerAddressMode address_mode =
        filter == Filter::kLinearRepeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    sampler = create_handle(device_.get(), vkCreateSampler, vkDestroySampler,
                            {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                             .magFilter = texel_filter,
                             .minFilter = texel_filter,
                             .addressModeU = address_mode,
                             .addressModeV = address_mode,
                             .addressModeW = address_mode});
    return sampler.get();
}

Handle<VkShaderModule> PipelineCache::create_shader_module(std::string_view name) const {
    const auto shader = std::ranges::find(shaders_, name, &EmbeddedFile::name);
    if (shader == shaders_.end()) throw std::logic_error(std::format("no embedded shader is named \"{}\"", name));
    return create_handle(device_.get(), vkCreateShaderModule, vkDestroyShaderModule,
                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                          .codeSize = shader->bytes.size(),
                          .pCode = reinterpret_cast<const std::uint32_t*>(shader->bytes.data())});
}

}  // namespace lume::gpu
