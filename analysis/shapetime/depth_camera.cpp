#include "analysis/shapetime/depth_camera.h"

#include <algorithm>
#include <cmath>

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/pull_push.h"
#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

bool is_measured(float depth) {
    return depth > 0 && std::isfinite(depth);
}

analysis::DisparityMap convert_depth_image(const Image<float>& depth, float median_depth, DepthCameraOptions options) {
    const Image<float> weights = map_pixels(depth, [](float z) { return is_measured(z) ? 1.0F : 0.0F; });
    const Image<float> raw_disparity = map_pixels(depth, [&](float z) {
        return is_measured(z) ? options.median_disparity_px * std::min(median_depth / z, options.max_disparity_ratio)
                              : 0;
    });
    analysis::DisparityMap map{fill_by_pull_push(raw_disparity, weights)};
    map.sigma =
        analysis::apply_morphology(map.disparity, cv::MORPH_GRADIENT, 1 + depth.width() / options.edge_radius_divisor);
    for (std::size_t i = 0; i < depth.size().area(); ++i) {
        const float edge_sigma_px = std::min(options.edge_sigma_weight * map.sigma[i], options.max_edge_sigma_px);
        map.sigma[i] = weights[i] > 0 ? options.base_sigma_px + edge_sigma_px : kUnmeasuredSigma;
    }
    return map;
}

}  // namespace

std::vector<analysis::DisparityMap> convert_depths_to_disparities(std::span<const Image<float>> depths,
                                                                  const DepthCameraOptions& options) {
    std::vector<float> samples;
    for (const Image<float>& depth : depths) {
        for (std::size_t i = 0; i < depth.size().area(); i += options.sample_stride) {
            if (is_measured(depth[i])) samples.push_back(depth[i]);
        }
    }
    if (samples.empty()) throw Error("the depth images contain no measurement: every pixel is 0, NaN or infinite");
    const float median_depth = math::compute_quantile(samples, 0.5);
    std::vector<analysis::DisparityMap> maps(depths.size());
    parallel_for(static_cast<int>(depths.size()),
                 [&](int i) { maps[i] = convert_depth_image(depths[i], median_depth, options); });
    return maps;
}

}  // namespace lume::shapetime
