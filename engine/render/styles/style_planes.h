#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "engine/render/scene_pass.h"

namespace lume::render {

enum class StylePlaneKind {
    /// Outline strength, normals, texture-removal ratio and stroke direction, for the drawing and painting styles.
    kGuides,
    /// Multi-scale normal detail, for exaggerated shading.
    kRelief
};

/// The illumination-independent textures that a style samples. The constructor allocates them and queues the passes
/// that compute them, so that the caller can spread those passes over several frames.
///
/// Filter sizes are in nominal pixels: pixels of an image 540 rows high. Every grid size then gives the same
/// appearance.
class StylePlanes {
public:
    StylePlanes(gpu::CommandList& commands, ScenePass& scene_pass, const RenderState& state, Size grid_size,
                StylePlaneKind kind);
    StylePlanes(const StylePlanes&) = delete;
    StylePlanes& operator=(const StylePlanes&) = delete;

    /// Returns the device memory of the complete planes for each grid pixel: two RGBA32 or two RGBA8 textures.
    [[nodiscard]] static std::size_t get_bytes_per_pixel(StylePlaneKind kind) {
        return kind == StylePlaneKind::kRelief ? 32 : 8;
    }

    [[nodiscard]] bool is_complete() const { return pending_passes_.empty(); }
    /// Requires !is_complete().
    void record_next_pass();
    /// Bindings 2 and up of the style's shader. Their content is valid once is_complete().
    [[nodiscard]] const std::vector<gpu::TextureBinding>& bindings() const { return bindings_; }

private:
    /// Each enqueue function allocates its output textures, queues the passes that fill them, and returns them.
    template <typename Uniforms>
    [[nodiscard]] gpu::TextureBinding enqueue_pass(std::string_view shader_name, Size size, VkFormat format,
                                                   std::vector<gpu::TextureBinding> inputs, Uniforms uniforms,
                                                   std::uint32_t specialization_flags = 0);
    /// Taps are `tap_spacing` nominal pixels apart. `range_scale` is the colour distance that counts as an edge.
    [[nodiscard]] gpu::TextureBinding enqueue_bilateral_filter(gpu::TextureBinding source, float tap_spacing,
                                                               float range_scale);
    /// Blurs and downsamples once for each entry of `texel_sizes`, to texels that many nominal pixels wide.
    [[nodiscard]] gpu::TextureBinding enqueue_downsampling(gpu::TextureBinding source,
                                                           std::initializer_list<float> texel_sizes);
    /// `albedo_detail_weight` scales the normal detail that is estimated from the albedo.
    [[nodiscard]] std::vector<gpu::TextureBinding> enqueue_relief(const gpu::TextureBinding& albedo,
                                                                  const gpu::TextureBinding& normals,
                                                                  float albedo_detail_weight);
    [[nodiscard]] std::vector<gpu::TextureBinding> enqueue_guides(const gpu::TextureBinding& albedo,
                                                                  const gpu::TextureBinding& normals);

    /// Converts `nominal_pixels` to an offset in texture coordinates of at least `min_grid_pixels`.
    [[nodiscard]] glm::vec2 to_uv_offset(float nominal_pixels, float min_grid_pixels = 0) const;
    /// Returns the size, at most the grid's, at which a texel is `texel_size` nominal pixels wide.
    [[nodiscard]] Size compute_level_size(float texel_size) const;

    gpu::CommandList& commands_;
    Size grid_size_;
    std::deque<std::function<void()>> pending_passes_;
    std::vector<gpu::TextureBinding> bindings_;
};

}  // namespace lume::render
