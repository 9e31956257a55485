#include "analysis/shapetime/labeling/seam_refinement.h"

#include <algorithm>
#include <cmath>

#include "analysis/common/opencv_view.h"

namespace lume::shapetime {
namespace {

void smooth_intersections(scene::LayerAssignment& labels, const LabelingProblem& problem, const SeamOptions& options) {
    constexpr double kHalfCoverage = 128;
    if (problem.scales.tie_px < options.min_tie_px) return;
    const Size size = labels.size();
    const scene::LayerAssignment reduced = analysis::resize_image(
        labels, scale_size(size, std::min(1.0, options.smoothing_height_px / size.height)), cv::INTER_NEAREST_EXACT);
    // The label that covers more than half of each pixel's neighbourhood, if there is one.
    scene::LayerAssignment majority = labels;
    Mask coverage(reduced.size());
    for (std::size_t label = 0; label < problem.candidates.size(); ++label) {
        cv::GaussianBlur(analysis::as_mat(reduced) == static_cast<double>(label), analysis::as_mat(coverage), {},
                         options.smoothing_sigma_px);
        analysis::as_mat(majority).setTo(
            static_cast<double>(label),
            analysis::as_mat(analysis::resize_image(coverage, size, cv::INTER_LINEAR)) > kHalfCoverage);
    }
    const float max_difference_px = options.max_tie_multiple * problem.scales.tie_px;
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
        if (majority[pixel] == labels[pixel]) continue;
        const CandidateLayer& current = problem.candidates[labels[pixel]];
        const CandidateLayer& proposed = problem.candidates[majority[pixel]];
        if (current.is_subject(pixel) && proposed.is_subject(pixel) && std::isfinite(proposed.get_sigma(pixel)) &&
            std::abs(current.get_disparity(pixel) - proposed.get_disparity(pixel)) < max_difference_px) {
            labels[pixel] = majority[pixel];
        }
    }
}

/// Compares each seam pixel's label with the first different label among its 4-neighbours, by their counts in a window.
void apply_majority_filter(scene::LayerAssignment& labels, int radius, int margin) {
    const scene::LayerAssignment source = labels;
    const int border = std::max(radius, 1);
    for (int y = border; y < labels.height() - border; ++y) {
        for (int x = border; x < labels.width() - border; ++x) {
            const std::uint8_t current = source(x, y);
            for (const std::uint8_t proposed :
                 {source(x - 1, y), source(x + 1, y), source(x, y - 1), source(x, y + 1)}) {
                if (proposed == current) continue;
                int count_difference = 0;
                for (int v = y - radius; v <= y + radius; ++v) {
                    for (int u = x - radius; u <= x + radius; ++u) {
                        count_difference += (source(u, v) == proposed ? 1 : 0) - (source(u, v) == current ? 1 : 0);
                    }
                }
                if (count_difference > margin) labels(x, y) = proposed;
                break;
            }
        }
    }
}

}  // namespace

void refine_seams(scene::LayerAssignment& labels, const LabelingProblem& problem, const SeamOptions& options) {
    smooth_intersections(labels, problem, options);
    remove_fragments(labels, problem, options.fragments);
    apply_majority_filter(labels, options.majority_radius_px, options.majority_margin);
}

}  // namespace lume::shapetime
