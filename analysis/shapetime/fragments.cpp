#include "analysis/shapetime/fragments.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <glm/common.hpp>

#include "analysis/shapetime/mrf/label_regions.h"

namespace lume::shapetime {
namespace {

/// Returns the L1 distance between two colours.
float compute_colour_step(glm::vec3 a, glm::vec3 b) {
    const glm::vec3 step = glm::abs(a - b);
    return step.r + step.g + step.b;
}

/// Returns the row-major index of the pixel nearest to `position` in an image of `size`.
std::size_t to_clamped_index(glm::ivec2 position, Size size) {
    position = glm::clamp(position, {0, 0}, {size.width - 1, size.height - 1});
    return static_cast<std::size_t>(position.y) * size.width + position.x;
}

/// Returns the seam term of the energy if `region` had `label`: up to about 1 for each boundary edge.
float compute_seam_cost(const LabelRegion& region, std::uint8_t label, const LabelingProblem& problem,
                        const FragmentOptions& options) {
    const Size size = problem.size();
    const int probe_distance = options.min_probe_distance_px + size.height / options.probe_distance_divisor;
    const LinearRamp occlusion_step(problem.scales.occlusion_step_px, 2 * problem.scales.occlusion_step_px);
    // 1 where the subject at `near_pixel` occludes a farther surface of another colour at `far_pixel`.
    const auto measure_occlusion = [&](const CandidateLayer& layer, std::size_t near_pixel, std::size_t far_pixel) {
        if (!layer.is_subject(near_pixel)) return 0.0F;
        return occlusion_step(layer.get_disparity(near_pixel) - layer.get_disparity(far_pixel)) *
               options.occlusion_contrast(
                   compute_colour_step(layer.get_colour(near_pixel), layer.get_colour(far_pixel)));
    };
    float cost = 0;
    for (const LabelRegion::BoundaryEdge& edge : region.boundary) {
        if (edge.neighbour_label == label) continue;
        const CandidateLayer& inner = problem.candidates[label];
        const CandidateLayer& outer = problem.candidates[edge.neighbour_label];
        const std::size_t inside = to_clamped_index(edge.pixel - (probe_distance - 1) * edge.outward_normal, size);
        const std::size_t outside = to_clamped_index(edge.pixel + probe_distance * edge.outward_normal, size);
        const float layer_step = compute_colour_step(inner.get_colour(inside), outer.get_colour(inside)) +
                                 compute_colour_step(inner.get_colour(outside), outer.get_colour(outside));
        const glm::ivec2 tangent = probe_distance * glm::ivec2(edge.outward_normal.y, edge.outward_normal.x);
        const auto measure_texture = [&](const CandidateLayer& layer) {
            return compute_colour_step(layer.get_colour(to_clamped_index(edge.pixel - tangent, size)),
                                       layer.get_colour(to_clamped_index(edge.pixel + tangent, size)));
        };
        const float texture = std::min(measure_texture(inner), measure_texture(outer));
        const float masking = options.texture_masking_weight * std::max(texture - options.texture_threshold, 0.0F);
        const float occlusion =
            std::max(measure_occlusion(inner, inside, outside), measure_occlusion(outer, outside, inside));
        cost += options.seam_length_cost + options.seam_visibility(layer_step - masking) * (1 - occlusion);
    }
    return cost;
}

/// Returns the depth term of the energy if `region` had `label`; it is 0 for the region's current label.
float compute_depth_cost(const LabelRegion& region, std::uint8_t label, const LabelingProblem& problem,
                         const FragmentOptions& options) {
    const Size size = problem.size();
    const LabelingScales& scales = problem.scales;
    const CandidateLayer& current = problem.candidates[region.label];
    const CandidateLayer& proposed = problem.candidates[label];
    const LinearRamp proximity(options.intersection_far_steps * scales.occlusion_step_px,
                               options.intersection_near_steps * scales.occlusion_step_px);
    float cost_sum = 0;
    for (const glm::ivec2 position : region.pixels) {
        const std::size_t pixel = to_clamped_index(position, size);
        const float difference_px = std::abs(current.get_disparity(pixel) - proposed.get_disparity(pixel));
        const float intersection_confidence =
            options.intersection_sigma(std::max(current.get_sigma(pixel), proposed.get_sigma(pixel))) *
            options.intersection_separation(difference_px - scales.tie_px) * proximity(difference_px);
        cost_sum += (1 + options.intersection_weight * intersection_confidence) *
                    static_cast<float>(problem.unary_costs[label][pixel] - problem.unary_costs[region.label][pixel]);
    }
    const auto area = static_cast<float>(region.pixels.size());
    const float weight = options.depth_weight + options.depth_weight_per_area * area / static_cast<float>(size.area());
    return weight * cost_sum / (scales.max_front_cost * std::sqrt(area));
}

std::uint8_t select_fragment_label(const LabelRegion& region, const LabelingProblem& problem,
                                   const FragmentOptions& options) {
    // A region that is mostly background is a shadow, which is correct although its seams follow no occlusion boundary.
    const auto subject_count = std::ranges::count_if(region.pixels, [&](glm::ivec2 position) {
        return problem.candidates[region.label].is_subject(to_clamped_index(position, problem.size()));
    });
    if (2 * subject_count < std::ssize(region.pixels)) return region.label;

    std::bitset<settings::kMaxShapeLayerCount> evaluated;
    std::uint8_t best_label = region.label;
    float min_energy = compute_seam_cost(region, best_label, problem, options);
    for (const LabelRegion::BoundaryEdge& edge : region.boundary) {
        const std::uint8_t label = edge.neighbour_label;
        if (evaluated[label]) continue;
        evaluated.set(label);
        const float energy =
            compute_seam_cost(region, label, problem, options) + compute_depth_cost(region, label, problem, options);
        if (energy < min_energy) {
            best_label = label;
            min_energy = energy;
        }
    }
    return best_label;
}

}  // namespace

void remove_fragments(scene::LayerAssignment& labels, const LabelingProblem& problem, const FragmentOptions& options) {
    for (int iteration = 0; iteration < options.iteration_count; ++iteration) {
        relabel_small_regions(
            labels, static_cast<int>(labels.size().area() / options.max_area_divisor),
            [&](const LabelRegion& region) { return select_fragment_label(region, problem, options); });
    }
}

}  // namespace lume::shapetime
