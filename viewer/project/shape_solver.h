#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>

#include "engine/core/progress.h"
#include "engine/scene/scene.h"

namespace lume::project {

/// Recomputes the layer assignment of a shape-time scene for each layer arrangement that the renderer requests, and
/// caches the most recent solutions. For any other scene it receives no requests. The scene must outlive it.
class ShapeSolver {
public:
    explicit ShapeSolver(const scene::Scene& scene);
    /// Cancels a running solve and waits for its thread.
    ~ShapeSolver();
    ShapeSolver(const ShapeSolver&) = delete;
    ShapeSolver& operator=(const ShapeSolver&) = delete;

    /// A callback for Renderer::set_solution_provider() that solves on the calling thread, for final images.
    [[nodiscard]] scene::ShapeSolutionProvider make_blocking_provider();
    /// The non-blocking variant, for a window: on a cache miss it records the request and returns null, until
    /// poll_result() has collected the solution.
    [[nodiscard]] scene::ShapeSolutionProvider make_async_provider();

    /// Collects a finished solve, or starts the requested one. Returns true if a new solution requires a redraw.
    bool poll_result();
    [[nodiscard]] bool is_busy() const { return pending_result_.valid() || requested_arrangement_.has_value(); }

private:
    struct CacheEntry {
        settings::LayerArrangement arrangement;
        std::shared_ptr<const scene::ShapeSolution> solution;
    };

    [[nodiscard]] CacheEntry solve_arrangement(const settings::LayerArrangement& arrangement) const;
    [[nodiscard]] std::shared_ptr<const scene::ShapeSolution> find_cached_solution(
        const settings::LayerArrangement& arrangement) const;
    void cache_solution(CacheEntry entry);

    /// Null unless the scene is a shape-time scene.
    const scene::ShapeScene* scene_;
    /// Newest first.
    std::deque<CacheEntry> cache_;
    std::optional<settings::LayerArrangement> requested_arrangement_;
    Progress progress_;
    /// Declared last, so that its destructor joins the worker before the other members are destroyed.
    std::future<CacheEntry> pending_result_;
};

}  // namespace lume::project
