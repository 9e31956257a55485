#include "analysis/timelapse/sky/grid_cut.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace lume::timelapse {
namespace {

/// The residual graph. A node's `unary` is its excess if positive, and minus its capacity to the sink if negative.
class PushRelabelSolver {
public:
    explicit PushRelabelSolver(Image<GridCutCosts> costs)
        : nodes_(std::move(costs)), distances_(nodes_.size()), offsets_{-1, 1, -nodes_.width(), nodes_.width()} {
        for (int y = 0; y < nodes_.height(); ++y) {
            nodes_(0, y).boundary[GridCutCosts::kLeft] = 0;
            nodes_(nodes_.width() - 1, y).boundary[GridCutCosts::kRight] = 0;
        }
        for (int x = 0; x < nodes_.width(); ++x) {
            nodes_(x, 0).boundary[GridCutCosts::kUp] = 0;
            nodes_(x, nodes_.height() - 1).boundary[GridCutCosts::kDown] = 0;
        }
    }

    Image<std::uint8_t> solve() {
        // A global relabel costs about as much as discharging this fraction of the nodes.
        constexpr std::size_t kRelabelIntervalDivisor = 4;
        const std::size_t max_discharge_count = nodes_.size().area() / kRelabelIntervalDivisor + 1;
        for (relabel_globally(); !active_.empty(); relabel_globally()) {
            const std::size_t end = active_.size() + max_discharge_count;
            for (std::size_t i = 0; i < std::min(active_.size(), end); ++i) discharge_node(active_[i]);
        }
        return map_pixels(distances_,
                          [](int distance) { return static_cast<std::uint8_t>(distance == kUnreachable ? 255 : 0); });
    }

private:
    static constexpr int kUnreachable = std::numeric_limits<int>::max();

    /// Sets exact distances to the sink by breadth-first search, and lists the nodes whose excess can reach it,
    /// farthest first.
    void relabel_globally() {
        const int node_count = static_cast<int>(nodes_.size().area());
        active_.clear();
        for (int node = 0; node < node_count; ++node) {
            distances_[node] = nodes_[node].unary < 0 ? 0 : kUnreachable;
            if (distances_[node] == 0) active_.push_back(node);
        }
        for (std::size_t i = 0; i < active_.size(); ++i) {
            const int node = active_[i];
            for (int direction = 0; direction < 4; ++direction) {
                const int neighbour = node + offsets_[direction];
                if (neighbour < 0 || neighbour >= node_count || distances_[neighbour] != kUnreachable ||
                    nodes_[neighbour].boundary[direction ^ 1] == 0)
                    continue;
                distances_[neighbour] = distances_[node] + 1;
                active_.push_back(neighbour);
            }
        }
        std::erase_if(active_, [&](int node) { return nodes_[node].unary <= 0; });
        std::ranges::reverse(active_);
    }

    /// Pushes the excess of `node` to neighbours nearer to the sink. Relabels it and queues it again if any remains.
    void discharge_node(int node) {
        auto& [excess, capacities] = nodes_[node];
        int min_distance = kUnreachable;
        for (int direction = 0; direction < 4 && excess > 0; ++direction) {
            if (capacities[direction] == 0) continue;
            const int neighbour = node + offsets_[direction];
            if (distances_[neighbour] >= distances_[node]) {
                min_distance = std::min(min_distance, distances_[neighbour]);
                continue;
            }
            const int flow = std::min(excess, capacities[direction]);
            GridCutCosts& target = nodes_[neighbour];
            if (target.unary <= 0 && target.unary + flow > 0) active_.push_back(neighbour);
            target.unary += flow;
            target.boundary[direction ^ 1] += flow;
            capacities[direction] -= flow;
            excess -= flow;
        }
        if (excess == 0) return;
        distances_[node] = min_distance == kUnreachable ? kUnreachable : min_distance + 1;
        if (min_distance != kUnreachable) active_.push_back(node);
    }

    Image<GridCutCosts> nodes_;
    /// Lower bounds on the number of residual edges to a node with capacity to the sink.
    Image<int> distances_;
    /// The index offset of the neighbour in each direction.
    std::array<int, 4> offsets_;
    std::vector<int> active_;
};

}  // namespace

Image<std::uint8_t> solve_grid_cut(const Image<GridCutCosts>& costs) {
    return PushRelabelSolver(costs).solve();
}

}  // namespace lume::timelapse
