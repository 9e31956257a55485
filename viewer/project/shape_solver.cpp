#include "viewer/project/shape_solver.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "analysis/shapetime/labeling/layer_assignment.h"

namespace lume::project {

ShapeSolver::ShapeSolver(const scene::Scene& scene) : scene_(std::get_if<scene::ShapeScene>(&scene)) {}

ShapeSolver::~ShapeSolver() {
    progress_.cancel();
}

ShapeSolver::CacheEntry ShapeSolver::solve_arrangement(const settings::LayerArrangement& arrangement) const {
    scene::ShapeSolution solution;
    for (const scene::ShapeView& view : scene_->views)
        solution.push_back(shapetime::assign_layers(*scene_, view, arrangement, progress_));
    return {arrangement, std::make_shared<const scene::ShapeSolution>(std::move(solution))};
}

std::shared_ptr<const scene::ShapeSolution> ShapeSolver::find_cached_solution(
    const settings::LayerArrangement& arrangement) const {
    const auto entry = std::ranges::find(cache_, arrangement, &CacheEntry::arrangement);
    return entry != cache_.end() ? entry->solution : nullptr;
}

void ShapeSolver::cache_solution(CacheEntry entry) {
    cache_.push_front(std::move(entry));
    // One entry per frame lets playback loop without solving again.
    constexpr int kExtraEntryCount = 4;
    if (std::ssize(cache_) > scene_->frame_count() + kExtraEntryCount) cache_.pop_back();
}

scene::ShapeSolutionProvider ShapeSolver::make_blocking_provider() {
    return [this](const settings::LayerArrangement& arrangement) {
        if (!find_cached_solution(arrangement)) cache_solution(solve_arrangement(arrangement));
        return find_cached_solution(arrangement);
    };
}

scene::ShapeSolutionProvider ShapeSolver::make_async_provider() {
    return [this](const settings::LayerArrangement& arrangement) {
        if (!find_cached_solution(arrangement)) requested_arrangement_ = arrangement;
        return find_cached_solution(arrangement);
    };
}

bool ShapeSolver::poll_result() {
    if (pending_result_.valid()) {
        if (pending_result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        cache_solution(pending_result_.get());
        // A request made during the solve may be stale; the redraw repeats it if it is not.
        requested_arrangement_.reset();
        return true;
    }
    if (requested_arrangement_)
        pending_result_ =
            std::async(std::launch::async, &ShapeSolver::solve_arrangement, this, *requested_arrangement_);
    requested_arrangement_.reset();
    return false;
}

}  // namespace lume::project
