#include "analysis/shapetime/mrf/pairwise_costs.h"

#include "analysis/common/opencv_view.h"

namespace lume::shapetime {
namespace {

/// Looks up in `cost_table` the colour step between each pixel and the one at minus `offset` from it.
Image<std::uint8_t> compute_contrast_costs(const ColourPlanes& colour, cv::Point offset, const cv::Mat& cost_table) {
    const Size size = colour[0].size();
    Image<std::uint8_t> costs(size);
    const cv::Rect previous(0, 0, size.width - offset.x, size.height - offset.y);
    if (previous.empty()) return costs;
    const cv::Rect current = previous + offset;
    cv::Mat step_sum = analysis::as_mat(costs)(current);
    cv::Mat channel_step;
    for (const Image<std::uint8_t>& plane : colour) {
        cv::absdiff(analysis::as_mat(plane)(current), analysis::as_mat(plane)(previous), channel_step);
        step_sum += channel_step;
    }
    cv::LUT(step_sum, cost_table, step_sum);
    return costs;
}

}  // namespace

PairwiseCosts compute_pairwise_costs(const ColourPlanes& colour, const Mask& boundaries,
                                     const PairwiseCostOptions& options) {
    cv::Mat cost_table(1, kByteValueCount, CV_8U);
    for (int step = 0; step < kByteValueCount; ++step) {
        const float strength = static_cast<float>(step) / options.half_edge_step;
        cost_table.at<std::uint8_t>(step) = cv::saturate_cast<std::uint8_t>(
            options.edge_cost + (options.flat_cost - options.edge_cost) / (1 + strength * strength));
    }
    PairwiseCosts costs{.horizontal = compute_contrast_costs(colour, {1, 0}, cost_table),
                        .vertical = compute_contrast_costs(colour, {0, 1}, cost_table)};
    const Mask near_boundary = analysis::apply_morphology(boundaries, cv::MORPH_DILATE, options.boundary_radius_px);
    const cv::Mat min_costs = ~analysis::as_mat(near_boundary) & cv::Scalar(options.interior_cost);
    for (Mask* plane : {&costs.horizontal, &costs.vertical})
        analysis::as_mat(*plane) = cv::max(analysis::as_mat(*plane), min_costs);
    return costs;
}

}  // namespace lume::shapetime
