#pragma once

#include <cstddef>
#include <memory>

#include "engine/core/lru_cache.h"
#include "engine/render/styles/style_planes.h"

namespace lume::render {

/// Applies a non-photorealistic style to a lit image, and caches the style's StylePlanes by geometry version and size.
class StyleRenderer {
public:
    StyleRenderer(gpu::CommandList& commands, ScenePass& scene_pass) : commands_(commands), scene_pass_(scene_pass) {}

    /// Records one pass of the planes that `state` needs at `grid_size`. Returns false if they were already complete.
    bool record_next_pass(const RenderState& state, Size grid_size);

    /// Draws `area` of `target`, in which `lit_image` spans `image_rect`. If `allow_stale_planes` is true, complete
    /// planes of another geometry version or size may replace missing ones; in that case it returns false.
    bool draw(const RenderState& state, const gpu::Texture& lit_image, const Rect& image_rect,
              const gpu::Texture& target, const Rect& area, bool allow_stale_planes);

private:
    struct PlaneKey {
        std::size_t geometry_version;
        Size grid_size;

        friend bool operator==(const PlaneKey&, const PlaneKey&) = default;
    };
    using PlaneCache = LruCache<PlaneKey, std::unique_ptr<StylePlanes>>;

    [[nodiscard]] PlaneCache& get_cache(const RenderState& state);
    /// The returned planes may be incomplete.
    [[nodiscard]] StylePlanes& get_or_create_planes(const RenderState& state, Size grid_size);
    /// Returns the complete planes that best match `key` (geometry version first, then size), or null.
    [[nodiscard]] const PlaneCache::Entry* find_closest_complete_planes(const RenderState& state, const PlaneKey& key);

    gpu::CommandList& commands_;
    ScenePass& scene_pass_;
    PlaneCache guide_cache_{1};
    PlaneCache relief_cache_{1};
    gpu::Texture noise_texture_;
};

}  // namespace lume::render
