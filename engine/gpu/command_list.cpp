#include "engine/gpu/command_list.h"

#include <array>
#include <iterator>

namespace lume::gpu {
namespace {

constexpr std::uint32_t kDescriptorSetsPerPool = 64;
constexpr std::uint32_t kMaxTexturesPerSet = 16;
/// The free space that a new staging buffer has beyond the allocation that caused it.
constexpr std::size_t kStagingHeadroomBytes = 8 << 20;
/// Larger staging buffers come from one-off transfers, and are freed after use.
constexpr std::size_t kMaxRetainedStagingBytes = 5 * kStagingHeadroomBytes;
/// std140 rounds the size of a uniform block up to a multiple of this.
constexpr std::size_t kUniformBlockAlignment = 16;
/// The largest minUniformBufferOffsetAlignment that Vulkan permits.
constexpr std::size_t kStagingAlignment = 256;
constexpr VkImageSubresourceRange kAllLayers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
constexpr VkImageSubresourceLayers kFirstLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkImageLayout kTransferSourceLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kTransferTargetLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

VkRect2D to_vk_rect(const Rect& area) {
    return {{area.left, area.top},
            {static_cast<std::uint32_t>(area.size().width), static_cast<std::uint32_t>(area.size().height)}};
}

/// Returns 0 for formats that need no dithering.
float get_quantisation_step(VkFormat format) {
    return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM ? 1.0F / 255 : 0;
}

}  // namespace

CommandList::CommandList(const Device& device, std::span<const EmbeddedFile> shaders)
    : device_(device),
      pipeline_cache_(device, shaders),
      command_pool_(create_handle(
          device.get(), vkCreateCommandPool, vkDestroyCommandPool,
          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue_family_index()})),
      fence_(create_handle(device.get(), vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool_.get(),
                                           .commandBufferCount = 1};
    check_result(vkAllocateCommandBuffers(device.get(), &info, &command_buffer_), "allocate a command buffer");
}

void CommandList::ensure_recording() {
    if (is_recording_) return;
    std::erase_if(staging_buffers_,
                  [](const HostBuffer& staging) { return staging.mapped_bytes.size() > kMaxRetainedStagingBytes; });
    if (staging_buffers_.size() > 1) staging_buffers_.erase(staging_buffers_.begin(), staging_buffers_.end() - 1);
    staging_offset_ = 0;
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_result(vkBeginCommandBuffer(command_buffer_, &info), "begin a command buffer");
    is_recording_ = true;
}

VkCommandBuffer CommandList::get_command_buffer() {
    ensure_recording();
    return command_buffer_;
}

Texture CommandList::create_texture(Size size, VkFormat format, int layer_count) {
    Texture result = allocate_texture(device_, size, format, layer_count);
    transition_layout(result, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    return result;
}

bool CommandList::ensure_texture(Texture& cached, Size size, VkFormat format, int layer_count) {
    if (cached && cached.size == size && cached.format == format && cached.layer_count == layer_count) return false;
    cached = create_texture(size, format, layer_count);
    return true;
}

void CommandList::transition_layout(const Texture& texture, VkImageLayout old_layout, VkImageLayout new_layout) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = kAnyAccess,
                                       .oldLayout = old_layout,
                                       .newLayout = new_layout,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = texture.image(),
                                       .subresourceRange = kAllLayers};
    vkCmdPipelineBarrier(get_command_buffer(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         0, 0, nullptr, 0, nullptr, 1, &barrier);
    retained_textures_.push_back(texture.storage);
}

void CommandList::record_memory_barrier() {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = kAnyAccess | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(get_command_buffer(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
}

CommandList::StagingAllocation CommandList::allocate_staging(std::size_t byte_count) {
    ensure_recording();
    if (staging_buffers_.empty() || staging_offset_ + byte_count > staging_buffers_.back().mapped_bytes.size()) {
        staging_buffers_.push_back(allocate_host_buffer(device_, byte_count + kStagingHeadroomBytes));
        staging_offset_ = 0;
    }
    const StagingAllocation allocation{staging_buffers_.back().buffer.get(), staging_offset_,
                                       &staging_buffers_.back().mapped_bytes[staging_offset_]};
    staging_offset_ += (byte_count + kStagingAlignment - 1) / kStagingAlignment * kStagingAlignment;
    return allocation;
}

std::byte* CommandList::record_transfer(const Texture& texture, const Rect& area, int layer,
                                        std::size_t bytes_per_pixel, TransferDirection direction) {
    const bool is_upload = direction == TransferDirection::kUpload;
    const StagingAllocation allocation = allocate_staging(area.size().area() * bytes_per_pixel);
    const VkExtent2D extent = to_vk_rect(area).extent;
    const VkBufferImageCopy region{
        .bufferOffset = allocation.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, static_cast<std::uint32_t>(layer), 1},
        .imageOffset = {area.left, area.top, 0},
        .imageExtent = {extent.width, extent.height, 1}};
    const VkImageLayout layout = is_upload ? kTransferTargetLayout : kTransferSourceLayout;
    transition_layout(texture, VK_IMAGE_LAYOUT_GENERAL, layout);
    if (is_upload) {
        vkCmdCopyBufferToImage(command_buffer_, allocation.buffer, texture.image(), layout, 1, &region);
    } else {
        vkCmdCopyImageToBuffer(command_buffer_, texture.image(), layout, allocation.buffer, 1, &region);
    }
    transition_layout(texture, layout, VK_IMAGE_LAYOUT_GENERAL);
    if (!is_upload) record_memory_barrier();
    return allocation.bytes;
}

VkDescriptorSet CommandList::create_descriptor_set(const FullscreenPass& pass) {
    const std::size_t pool_index = descriptor_set_count_++ / kDescriptorSetsPerPool;
    if (pool_index == descriptor_pools_.size()) {
        const std::array<VkDescriptorPoolSize, 2> pool_sizes{
            {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kDescriptorSetsPerPool},
             {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kDescriptorSetsPerPool * kMaxTexturesPerSet}}};
        descriptor_pools_.push_back(create_handle(device_.get(), vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                   .maxSets = kDescriptorSetsPerPool,
                                                   .poolSizeCount = pool_sizes.size(),
                                                   .pPoolSizes = pool_sizes.data()}));
    }
    VkDescriptorSetLayout layout = pipeline_cache_.get_layout(pass.inputs.size()).descriptor_set.get();
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           descriptor_pools_[pool_index].get(), 1, &layout};
    VkDescriptorSet set{};
    check_result(vkAllocateDescriptorSets(device_.get(), &info, &set), "allocate a descriptor set");

    // The range is never empty, even for a pass without uniforms.
    const std::size_t uniform_bytes = (pass.uniforms.size() / kUniformBlockAlignment + 1) * kUniformBlockAlignment;
    const StagingAllocation allocation = allocate_staging(uniform_bytes);
    std::ranges::copy(pass.uniforms, allocation.bytes);
    const VkDescriptorBufferInfo uniform_info{allocation.buffer, allocation.offset, uniform_bytes};
    std::vector<VkDescriptorImageInfo> image_infos;
    for (const TextureBinding& input : pass.inputs) {
        image_infos.push_back(
            {pipeline_cache_.get_sampler(input.filter), input.texture.storage->view.get(), VK_IMAGE_LAYOUT_GENERAL});
        retained_textures_.push_back(input.texture.storage);
    }
    constexpr auto kWriteType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    std::vector<VkWriteDescriptorSet> writes{
        {kWriteType, nullptr, set, 0, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, nullptr, &uniform_info}};
    for (std::uint32_t i = 0; i < image_infos.size(); ++i) {
        writes.push_back(
            {kWriteType, nullptr, set, i + 1, 0, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image_infos[i]});
    }
    vkUpdateDescriptorSets(device_.get(), static_cast<std::uint32_t>(writes.size()), writes.data(), 0, nullptr);
    return set;
}

void CommandList::draw(const FullscreenPass& pass) {
    const Rect target_bounds = Rect::from_size(pass.target.size);
    const Rect area = intersect_rects(pass.area.value_or(target_bounds), target_bounds);
    std::vector<VkRect2D> scissors;
    for (const Rect& scissor : pass.scissors.value_or(std::span(&area, 1))) {
        if (const Rect clipped = intersect_rects(scissor, area); !clipped.empty())
            scissors.push_back(to_vk_rect(clipped));
    }
    if (scissors.empty()) return;
    VkPipeline pipeline = pipeline_cache_.get_pipeline(pass.shader_name, pass.specialization_flags, pass.target.format,
                                                       pass.inputs.size());
    VkPipelineLayout layout = pipeline_cache_.get_layout(pass.inputs.size()).pipeline.get();
    VkDescriptorSet set = create_descriptor_set(pass);
    const PassConstants constants{static_cast<float>(target_bounds.right), static_cast<float>(target_bounds.bottom),
                                  get_quantisation_step(pass.target.format)};
    record_render_pass(pass.target, area, [&](VkCommandBuffer command_buffer) {
        const VkViewport viewport{0, 0, constants.target_width, constants.target_height, 0, 1};
        vkCmdBindPipeline(command_buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdSetViewport(command_buffer, 0, 1, &viewport);
        vkCmdBindDescriptorSets(command_buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
        vkCmdPushConstants(command_buffer, layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(constants), &constants);
        for (const VkRect2D& scissor : scissors) {
            vkCmdSetScissor(command_buffer, 0, 1, &scissor);
            vkCmdDraw(command_buffer, 3, 1, 0, 0);
        }
    });
}

void CommandList::record_render_pass(const Texture& target, const Rect& area,
                                     const std::function<void(VkCommandBuffer)>& record_draws) {
    VkRenderPass render_pass = pipeline_cache_.get_render_pass(target.format);
    Handle<VkFramebuffer>& framebuffer = target.storage->framebuffer;
    if (!framebuffer) {
        VkImageView view = target.storage->view.get();
        const VkExtent2D extent = to_vk_rect(Rect::from_size(target.size)).extent;
        framebuffer = create_handle(device_.get(), vkCreateFramebuffer, vkDestroyFramebuffer,
                                    {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, render_pass, 1, &view,
                                     extent.width, extent.height, 1});
    }
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, render_pass, framebuffer.get(),
                                      to_vk_rect(area)};
    vkCmdBeginRenderPass(get_command_buffer(), &begin, VK_SUBPASS_CONTENTS_INLINE);
    record_draws(command_buffer_);
    vkCmdEndRenderPass(command_buffer_);
    retained_textures_.push_back(target.storage);
    record_memory_barrier();
}

void CommandList::clear(const Texture& target, glm::vec4 colour) {
    // Software devices run vkCmdClearAttachments on all their threads, but vkCmdClearColorImage on one.
    const Rect target_bounds = Rect::from_size(target.size);
    record_render_pass(target, target_bounds, [&](VkCommandBuffer command_buffer) {
        const VkClearAttachment value{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{colour.r, colour.g, colour.b, colour.a}}}};
        const VkClearRect rect{to_vk_rect(target_bounds), 0, 1};
        vkCmdClearAttachments(command_buffer, 1, &value, 1, &rect);
    });
}

void CommandList::blit(const Texture& source, const Rect& source_area, const Texture& target, const Rect& target_area) {
    if (source_area.empty() || target_area.empty()) return;
    const VkImageBlit region{kFirstLayer,
                             {{source_area.left, source_area.top, 0}, {source_area.right, source_area.bottom, 1}},
                             kFirstLayer,
                             {{target_area.left, target_area.top, 0}, {target_area.right, target_area.bottom, 1}}};
    transition_layout(source, VK_IMAGE_LAYOUT_GENERAL, kTransferSourceLayout);
    transition_layout(target, VK_IMAGE_LAYOUT_GENERAL, kTransferTargetLayout);
    vkCmdBlitImage(command_buffer_, source.image(), kTransferSourceLayout, target.image(), kTransferTargetLayout, 1,
                   &region, source_area.size() == target_area.size() ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
    transition_layout(source, kTransferSourceLayout, VK_IMAGE_LAYOUT_GENERAL);
    transition_layout(target, kTransferTargetLayout, VK_IMAGE_LAYOUT_GENERAL);
}

void CommandList::replicate_rows(const Texture& source, const Texture& target, const Rect& target_area) {
    std::vector<VkImageCopy> row_copies(target_area.size().height);
    for (int y = 0; y < std::ssize(row_copies); ++y) {
        row_copies[y] = {kFirstLayer,
                         {0, y * source.size.height / target_area.size().height, 0},
                         kFirstLayer,
                         {target_area.left, target_area.top + y, 0},
                         {static_cast<std::uint32_t>(target_area.size().width), 1, 1}};
    }
    transition_layout(source, VK_IMAGE_LAYOUT_GENERAL, kTransferSourceLayout);
    transition_layout(target, VK_IMAGE_LAYOUT_GENERAL, kTransferTargetLayout);
    vkCmdCopyImage(command_buffer_, source.image(), kTransferSourceLayout, target.image(), kTransferTargetLayout,
                   static_cast<std::uint32_t>(row_copies.size()), row_copies.data());
    transition_layout(source, kTransferSourceLayout, VK_IMAGE_LAYOUT_GENERAL);
    transition_layout(target, kTransferTargetLayout, VK_IMAGE_LAYOUT_GENERAL);
}

void CommandList::submit_and_wait(VkSemaphore wait_semaphore, VkSemaphore signal_semaphore) {
    check_result(vkEndCommandBuffer(get_command_buffer()), "end a command buffer");
    is_recording_ = false;
    const VkPipelineStageFlags wait_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = wait_semaphore != VK_NULL_HANDLE ? 1U : 0U,
                              .pWaitSemaphores = &wait_semaphore,
                              .pWaitDstStageMask = &wait_stages,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &command_buffer_,
                              .signalSemaphoreCount = signal_semaphore != VK_NULL_HANDLE ? 1U : 0U,
                              .pSignalSemaphores = &signal_semaphore};
    VkFence fence = fence_.get();
    check_result(vkQueueSubmit(device_.queue(), 1, &submit, fence), "submit a command buffer");
    check_result(vkWaitForFences(device_.get(), 1, &fence, VK_TRUE, UINT64_MAX), "wait for a command buffer");
    check_result(vkResetFences(device_.get(), 1, &fence), "reset a fence");
    check_result(vkResetCommandPool(device_.get(), command_pool_.get(), 0), "reset a command pool");
    for (const auto& pool : descriptor_pools_) vkResetDescriptorPool(device_.get(), pool.get(), 0);
    descriptor_set_count_ = 0;
    retained_textures_.clear();
}

}  // namespace lume::gpu
