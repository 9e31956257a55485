#include "analysis/shapetime/pose_selection.h"

#include <algorithm>
#include <cmath>

#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

float count_changed_pixels(const ColourPlanes& a, const ColourPlanes& b, LinearRamp changed_pixel) {
    float count = 0;
    for (std::size_t i = 0; i < a[0].size().area(); ++i) {
        const int step = std::abs(a[0][i] - b[0][i]) + std::abs(a[1][i] - b[1][i]) + std::abs(a[2][i] - b[2][i]);
        count += changed_pixel(static_cast<float>(step));
    }
    return count;
}

/// Returns each frame's median distance from the reference frames, or -1 for an outlier.
std::vector<float> compute_reference_distances(std::span<const ColourPlanes> frames,
                                               const PoseSelectionOptions& options) {
    const int frame_count = static_cast<int>(frames.size());
    const int reference_count = options.reference_frame_count;
    std::vector<float> median_distances(frame_count);
    parallel_for(frame_count, [&](int i) {
        std::vector<float> distances(reference_count);
        for (int k = 0; k < reference_count; ++k) {
            const ColourPlanes& reference = frames[(2 * k + 1) * frame_count / (2 * reference_count)];
            distances[k] = count_changed_pixels(frames[i], reference, options.changed_pixel);
        }
        median_distances[i] = math::compute_quantile(distances, 0.5);
    });
    const float max_distance = std::max(options.outlier_median_ratio * math::compute_quantile(median_distances, 0.5),
                                        options.outlier_area_fraction * static_cast<float>(frames[0][0].size().area()));
    for (float& distance : median_distances) distance = distance > max_distance ? -1 : distance;
    return median_distances;
}

}  // namespace

std::vector<int> select_distinct_poses(std::span<const Image<Rgb8>> thumbnails, int max_count,
                                       const PoseSelectionOptions& options) {
    const int frame_count = static_cast<int>(thumbnails.size());
    const std::vector<glm::vec3> gains = estimate_exposure_gains(thumbnails, options.exposure);
    std::vector<ColourPlanes> frames(frame_count);
    parallel_for(frame_count, [&](int i) { frames[i] = to_colour_planes(thumbnails[i], gains[i]); });

    // After the first selection, `distances` holds each frame's distance from the nearest selected frame.
    std::vector<float> distances = compute_reference_distances(frames, options);
    std::vector<int> selected;
    float max_distance = 0;
    while (std::ssize(selected) < std::min(max_count, frame_count)) {
        const int farthest = static_cast<int>(std::ranges::max_element(distances) - distances.begin());
        if (!selected.empty() && distances[farthest] <= max_distance / options.duplicate_distance_divisor) break;
        max_distance = std::max(max_distance, distances[farthest]);
        parallel_for(frame_count, [&](int i) {
            const float distance = count_changed_pixels(frames[i], frames[farthest], options.changed_pixel);
            if (distances[i] >= 0) distances[i] = selected.empty() ? distance : std::min(distances[i], distance);
        });
        selected.push_back(farthest);
    }
    std::ranges::sort(selected);
    return selected;
}

}  // namespace lume::shapetime
