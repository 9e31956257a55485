#include "analysis/shapetime/labeling/layer_assignment.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/exposure.h"
#include "analysis/shapetime/labeling/front_costs.h"
#include "analysis/shapetime/mrf/label_regions.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

/// Returns the median disparity range, in pixels, of the subjects where they overlap. Layer offsets are excluded.
float estimate_disparity_spread(std::span<const CandidateLayer> candidates, std::size_t sample_stride) {
    const std::size_t pixel_count = candidates[0].layer->image.size().area();
    std::vector<float> ranges;
    for (std::size_t pixel = 0; pixel < pixel_count; pixel += sample_stride) {
        float farthest = HUGE_VALF;
        float nearest = -HUGE_VALF;
        for (const CandidateLayer& candidate : candidates) {
            if (!candidate.is_subject(pixel)) continue;
            const float disparity = candidate.get_disparity(pixel) - candidate.disparity_offset_px;
            farthest = std::min(farthest, disparity);
            nearest = std::max(nearest, disparity);
        }
        if (nearest > farthest) ranges.push_back(nearest - farthest);
    }
    return math::compute_quantile(ranges, 0.5);
}

LabelingScales compute_labeling_scales(std::span<const CandidateLayer> candidates,
                                       const LayerAssignmentOptions& options) {
    const float spread_px = estimate_disparity_spread(candidates, options.spread_sample_stride);
    const auto pixel_count = static_cast<float>(candidates[0].layer->image.size().area());
    const float cost_per_nat = std::clamp(options.cost_per_nat_scale / std::sqrt(pixel_count), options.min_cost_per_nat,
                                          options.max_cost_per_nat);
    return {
        .cost_per_nat = cost_per_nat,
        .max_front_cost = options.max_front_cost_nats * cost_per_nat,
        .tie_px = options.tie_spread_fraction * spread_px,
        .occlusion_step_px = std::max(options.min_occlusion_step_px, options.occlusion_spread_fraction * spread_px)};
}

/// Seams are cheapest near the subject's outline and near depth discontinuities.
PairwiseCosts compute_layer_pairwise_costs(const CandidateLayer& candidate, const LabelingScales& scales,
                                           const PairwiseCostOptions& options) {
    const scene::ShapeLayer& layer = *candidate.layer;
    Mask boundaries = analysis::apply_morphology(layer.extract_subject_mask(), cv::MORPH_GRADIENT, 1);
    analysis::as_mat(boundaries) |=
        analysis::as_mat(analysis::apply_morphology(layer.disparity, cv::MORPH_GRADIENT, 1)) >
        scales.occlusion_step_px / candidate.disparity_step_px;
    return compute_pairwise_costs(to_colour_planes(layer.image, layer.gain), boundaries, options);
}

/// Writes row `y` of `costs`, which has one plane for each candidate.
void compute_unary_cost_row(std::span<const CandidateLayer> candidates, LabelingScales scales,
                            settings::ShapeOrder order, int y, std::span<Mask> costs,
                            const LayerAssignmentOptions& options) {
    const auto unmeasured_cost = static_cast<std::uint8_t>(scales.max_front_cost + options.unmeasured_cost_margin);
    const std::uint8_t background_cost = options.background_cost;
    const float max_nats = options.max_front_cost_nats;
    const float sign = order == settings::ShapeOrder::kFront ? 1 : -1;
    std::array<float, settings::kMaxShapeLayerCount> disparities{};
    std::array<float, settings::kMaxShapeLayerCount> sigmas{};
    std::array<float, settings::kMaxShapeLayerCount> front_costs{};
    std::array<std::size_t, settings::kMaxShapeLayerCount> measured_labels{};
    const int width = costs[0].width();
    for (std::size_t pixel = static_cast<std::size_t>(y) * width, end = pixel + width; pixel < end; ++pixel) {
        std::size_t measured_count = 0;
        bool has_subject = false;
        for (std::size_t label = 0; label < candidates.size(); ++label) {
            const CandidateLayer& candidate = candidates[label];
            costs[label][pixel] = candidate.layer->image[pixel].a;
            if (!candidate.is_subject(pixel)) continue;
            has_subject = true;
            if (std::isinf(candidate.get_sigma(pixel))) continue;
            disparities[measured_count] = sign * candidate.get_disparity(pixel);
            sigmas[measured_count] = std::max(candidate.get_sigma(pixel), scales.tie_px);
            measured_labels[measured_count++] = label;
        }
        if (!has_subject) {
            // Break ties toward label 0, so that the background comes from a single layer.
            if (costs[0][pixel] > 0) --costs[0][pixel];
            continue;
        }
        for (Mask& cost : costs)
            cost[pixel] = cost[pixel] == scene::ShapeLayer::kSubjectAlpha ? unmeasured_cost : background_cost;
        if (measured_count == 0) continue;
        compute_front_costs({disparities.data(), measured_count}, sigmas, 2 * max_nats, front_costs);
        const float min_nats = std::ranges::min(std::span(front_costs).first(measured_count));
        for (std::size_t i = 0; i < measured_count; ++i) {
            costs[measured_labels[i]][pixel] =
                cv::saturate_cast<std::uint8_t>(std::min(front_costs[i] - min_nats, max_nats) * scales.cost_per_nat);
        }
    }
}

}  // namespace

std::array<scene::LayerAssignment, 2> assign_layers(const scene::ShapeScene& scene, const scene::ShapeView& view,
                                                    const settings::LayerArrangement& arrangement,
                                                    const Progress& progress, const LayerAssignmentOptions& options) {
    std::vector<CandidateLayer> candidates;
    for (std::size_t i = 0; i < view.layers.size(); ++i) {
        if (arrangement.hidden[i]) continue;
        candidates.push_back({.layer = &view.layers[i],
                              .layer_index = static_cast<std::uint8_t>(i),
                              .disparity_step_px = scene.disparity_step,
                              .disparity_offset_px = arrangement.depth_offsets[i] * scene.subject_disparity_range});
    }
    if (candidates.empty())
        return assign_layers(scene, view, {.depth_offsets = arrangement.depth_offsets}, progress, options);
    const Size size = view.layers[0].image.size();
    if (candidates.size() == 1)
        return {scene::LayerAssignment(size, candidates[0].layer_index),
                scene::LayerAssignment(size, candidates[0].layer_index)};

    const LabelingScales scales = compute_labeling_scales(candidates, options);
    MarkovField field{.pairwise_costs = std::vector<PairwiseCosts>(candidates.size())};
    parallel_for(static_cast<int>(candidates.size()), [&](int label) {
        field.pairwise_costs[label] = compute_layer_pairwise_costs(candidates[label], scales, options.pairwise);
    });
    std::array<scene::LayerAssignment, 2> labels;
    std::array<std::vector<Mask>, 2> unary_costs;
    analysis::VolumeBuffer memory;
    for (const settings::ShapeOrder order : {settings::ShapeOrder::kFront, settings::ShapeOrder::kBack}) {
        progress.throw_if_cancelled();
        field.unary_costs.assign(candidates.size(), Mask(size));
        parallel_for(size.height,
                     [&](int y) { compute_unary_cost_row(candidates, scales, order, y, field.unary_costs, options); });
        labels[static_cast<int>(order)] = propagate_beliefs(field, options.iteration_count, memory);
        unary_costs[static_cast<int>(order)] = std::exchange(field.unary_costs, {});
    }
    const int min_region_area =
        std::max(options.min_region_area_px, static_cast<int>(size.area() / options.min_region_area_divisor));
    parallel_for(2, [&](int order) {
        refine_seams(labels[order], {candidates, unary_costs[order], scales}, options.seams);
        remove_small_regions(labels[order], min_region_area);
        for (std::uint8_t& label : labels[order].pixels()) label = candidates[label].layer_index;
    });
    return labels;
}

}  // namespace lume::shapetime
