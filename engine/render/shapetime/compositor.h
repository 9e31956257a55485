#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "engine/core/lru_cache.h"
#include "engine/render/shapetime/layer_textures.h"
#include "engine/settings/settings.h"

namespace lume::render {

/// Every input that determines the composite of one eye. It is also the composite's cache key.
struct CompositeDescriptor {
    Size grid_size;
    /// An index into ShapeScene::views.
    int eye = 0;
    settings::ShapeOrder order = settings::ShapeOrder::kFront;
    /// Layers later than the current time are hidden. At least one layer is visible.
    settings::LayerArrangement arrangement;
    /// The layer assignment solved for `arrangement`. If null, the shader uses the stored one or selects by depth.
    std::shared_ptr<const scene::ShapeSolution> solution;
    settings::ShapeMethod method = settings::ShapeMethod::kMarkov;
    settings::ViewLayer view_layer = settings::ViewLayer::kComposite;
    /// This and the other strengths range from 0 to 1. Colours are sRGB-encoded.
    float tint_strength = 0;
    glm::vec3 first_layer_tint{1};
    glm::vec3 last_layer_tint{1};
    float fade_strength = 0;
    float outline_strength = 0;
    glm::vec3 outline_colour{0};
    float shadow_strength = 0;

    friend bool operator==(const CompositeDescriptor&, const CompositeDescriptor&) = default;
};

enum class NormalEncoding {
    /// Components from -1 to 1, as ScenePass::draw_normals requires.
    kVector,
    /// Components mapped to [0, 1], for display.
    kColour
};

/// Renders shape-time composites in two deferred stages: layer selection into a G-buffer, then seam blending, outlines
/// and contact shadows. Composites are cached, so playback and a change of order only blend existing textures.
class ShapeCompositor {
public:
    ShapeCompositor(gpu::CommandList& commands, const scene::ShapeScene& scene);

    /// Returns the sRGB-encoded composite, recording its passes unless it is cached.
    [[nodiscard]] gpu::Texture get_composite(const CompositeDescriptor& descriptor);
    /// Draws the normals that are estimated from the composite's depth.
    void draw_normals(const CompositeDescriptor& descriptor, NormalEncoding encoding, const gpu::Texture& target);

private:
    /// The disparity codes of the far and near ends of the scene.
    struct DisparityCodeRange {
        float far_code;
        float near_code;
    };

    /// Returns the 1st and 99.9th percentiles of a sample of the codes, so that outliers have no effect.
    [[nodiscard]] static DisparityCodeRange estimate_code_range(const scene::ShapeView& view);
    /// Selects a layer for each pixel into gbuffer_, unless gbuffer_ already holds this selection.
    void update_gbuffer(const CompositeDescriptor& descriptor);
    /// Converts gbuffer_ to the final composite.
    void resolve_gbuffer(const CompositeDescriptor& descriptor, const gpu::Texture& target);

    gpu::CommandList& commands_;
    const scene::ShapeScene& scene_;
    DisparityCodeRange code_range_;
    /// Keyed by eye and grid size.
    LruCache<std::pair<int, Size>, ShapeLayerTextures> layer_cache_;
    LruCache<CompositeDescriptor, gpu::Texture> composite_cache_;
    std::optional<CompositeDescriptor> gbuffer_key_;
    gpu::Texture labels_;
    gpu::Texture gbuffer_;
    /// Ping-pong buffers of the low-resolution occluder map for contact shadows.
    std::array<gpu::Texture, 2> occluder_maps_;
};

}  // namespace lume::render
