#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/core/rect.h"
#include "engine/gpu/buffer.h"
#include "engine/gpu/pipeline_cache.h"
#include "engine/gpu/texture.h"

namespace lume::gpu {

/// A texture and the sampler through which a shader reads it.
struct TextureBinding {
    Texture texture;
    Filter filter = Filter::kNearest;
};

/// One draw of a full-screen triangle with a fragment shader.
struct FullscreenPass {
    /// The stem of the fragment shader's file name.
    std::string_view shader_name;
    /// Bit i is the value of boolean specialisation constant i. Software devices execute both sides of every branch,
    /// so an expensive option belongs here and not in a uniform.
    std::uint32_t specialization_flags = 0;
    Texture target;
    /// The render area in pixels. Defaults to the whole target.
    std::optional<Rect> area;
    /// Bindings 1 and up.
    std::vector<TextureBinding> inputs;
    /// The uniform block at binding 0, in std140 layout.
    std::span<const std::byte> uniforms;
    /// If set, only these rectangles, clipped to `area`, are drawn.
    std::optional<std::span<const Rect>> scissors;
};

/// Views `uniforms` as bytes, for FullscreenPass::uniforms.
template <typename Uniforms>
[[nodiscard]] std::span<const std::byte> as_uniform_bytes(const Uniforms& uniforms) {
    return std::as_bytes(std::span(&uniforms, 1));
}

/// Records device work into one command buffer. A full barrier follows every command, and every referenced texture is
/// retained until execution ends. Nothing executes before submit_and_wait().
class CommandList {
public:
    CommandList(const Device& device, std::span<const EmbeddedFile> shaders);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] PipelineCache& pipeline_cache() { return pipeline_cache_; }

    /// Creates a texture with undefined content; an array texture if `layer_count` > 0.
    [[nodiscard]] Texture create_texture(Size size, VkFormat format, int layer_count = 0);
    /// Creates a texture and uploads `image` to it.
    template <typename Pixel>
    [[nodiscard]] Texture create_texture(const Image<Pixel>& image, VkFormat format) {
        Texture result = create_texture(image.size(), format);
        upload(result, image);
        return result;
    }
    /// Recreates `cached` unless it has this size, format and layer count. Returns true if it was recreated.
    bool ensure_texture(Texture& cached, Size size, VkFormat format, int layer_count = 0);

    /// Records an upload to `area` and returns its row-major staging memory, which the caller fills before submission.
    template <typename Pixel>
    [[nodiscard]] std::span<Pixel> stage_upload(const Texture& target, const Rect& area, int layer = 0) {
        std::byte* bytes = record_transfer(target, area, layer, sizeof(Pixel), TransferDirection::kUpload);
        return {reinterpret_cast<Pixel*>(bytes), area.size().area()};
    }
    template <typename Pixel>
    void upload(const Texture& target, const Image<Pixel>& image, int layer = 0) {
        std::ranges::copy(image.pixels(), stage_upload<Pixel>(target, Rect::from_size(image.size()), layer).begin());
    }
    /// Submits, waits, and returns the pixels of layer 0. The span is valid until the next command is recorded.
    template <typename Pixel>
    [[nodiscard]] std::span<const Pixel> download(const Texture& source) {
        const std::byte* bytes =
            record_transfer(source, Rect::from_size(source.size), 0, sizeof(Pixel), TransferDirection::kDownload);
        submit_and_wait();
        return {reinterpret_cast<const Pixel*>(bytes), source.size.area()};
    }

    void draw(const FullscreenPass& pass);
    void clear(const Texture& target, glm::vec4 colour);
    /// Blits `source_area` to `target_area`, with linear filtering if their sizes differ.
    void blit(const Texture& source, const Rect& source_area, const Texture& target, const Rect& target_area);
    /// Scales `source` vertically into `target_area` by copying the nearest row. `source` must have the format of
    /// `target` and the width of `target_area`.
    void replicate_rows(const Texture& source, const Texture& target, const Rect& target_area);
    /// Calls `record_draws` inside the pipeline cache's render pass for `target.format`.
    void record_render_pass(const Texture& target, const Rect& area,
                            const std::function<void(VkCommandBuffer)>& record_draws);
    void transition_layout(const Texture& texture, VkImageLayout old_layout, VkImageLayout new_layout);
    /// Returns the command buffer in the recording state, for commands that this class does not wrap.
    [[nodiscard]] VkCommandBuffer get_command_buffer();

    /// Submits all recorded commands and blocks until the device has executed them.
    void submit_and_wait(VkSemaphore wait_semaphore = VK_NULL_HANDLE, VkSemaphore signal_semaphore = VK_NULL_HANDLE);

private:
    enum class TransferDirection { kUpload, kDownload };

    struct StagingAllocation {
        VkBuffer buffer;
        VkDeviceSize offset;
        std::byte* bytes;
    };

    /// Begins the command buffer and resets the staging allocator, unless recording is in progress.
    void ensure_recording();
    /// Linear allocation from the staging buffers, valid until the next command buffer begins.
    [[nodiscard]] StagingAllocation allocate_staging(std::size_t byte_count);
    /// Records a copy between `area` of `texture` and staging memory, and returns that memory.
    [[nodiscard]] std::byte* record_transfer(const Texture& texture, const Rect& area, int layer,
                                             std::size_t bytes_per_pixel, TransferDirection direction);
    [[nodiscard]] VkDescriptorSet create_descriptor_set(const FullscreenPass& pass);
    /// Makes all earlier writes visible to later commands and to the host.
    void record_memory_barrier();

    const Device& device_;
    PipelineCache pipeline_cache_;
    Handle<VkCommandPool> command_pool_;
    Handle<VkFence> fence_;
    VkCommandBuffer command_buffer_ = VK_NULL_HANDLE;
    bool is_recording_ = false;
    std::vector<Handle<VkDescriptorPool>> descriptor_pools_;
    std::size_t descriptor_set_count_ = 0;
    std::vector<HostBuffer> staging_buffers_;
    /// The first free byte of staging_buffers_.back().
    std::size_t staging_offset_ = 0;
    std::vector<std::shared_ptr<Texture::Storage>> retained_textures_;
};

}  // namespace lume::gpu
