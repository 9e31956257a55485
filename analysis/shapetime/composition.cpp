#include "analysis/shapetime/composition.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "analysis/common/eye.h"
#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

/// Scales the right view's `gains` so that the mean colour of its first layer equals the left view's.
void match_right_exposure(std::span<const ViewInput> views, std::span<std::vector<glm::vec3>> gains) {
    const cv::Scalar left_mean = cv::mean(analysis::as_mat(views[analysis::kLeft].images[0]));
    const cv::Scalar right_mean = cv::mean(analysis::as_mat(views[analysis::kRight].images[0]));
    for (int channel = 0; channel < 3; ++channel) {
        const float correction = static_cast<float>((left_mean[channel] + 1) / (right_mean[channel] + 1)) *
                                 gains[analysis::kLeft][0][channel] / gains[analysis::kRight][0][channel];
        for (glm::vec3& gain : gains[analysis::kRight]) gain[channel] *= correction;
    }
}

/// Sets the disparity quantisation, the subject's disparity statistics and the relief of `scene`.
void set_disparity_scales(std::span<const ViewInput> views, scene::ShapeScene& scene,
                          const CompositionOptions& options) {
    constexpr float kMaxDisparityCode = std::numeric_limits<std::uint16_t>::max();
    double min_disparity = HUGE_VAL;
    double max_disparity = -HUGE_VAL;
    std::vector<float> subject_disparities;
    for (const ViewInput& view : views) {
        for (std::size_t i = 0; i < view.disparity_maps.size(); ++i) {
            const Image<float>& disparity = view.disparity_maps[i].disparity;
            double layer_min = 0;
            double layer_max = 0;
            cv::minMaxLoc(analysis::as_mat(disparity), &layer_min, &layer_max);
            min_disparity = std::min(min_disparity, layer_min);
            max_disparity = std::max(max_disparity, layer_max);
            for (std::size_t pixel = 0; pixel < disparity.size().area(); pixel += options.subject_sample_stride) {
                if (view.masks[i][pixel] == scene::ShapeLayer::kSubjectAlpha)
                    subject_disparities.push_back(disparity[pixel]);
            }
        }
    }
    scene.disparity_origin = static_cast<float>(min_disparity);
    scene.disparity_step =
        std::max(options.min_disparity_step_px, static_cast<float>(max_disparity - min_disparity) / kMaxDisparityCode);
    scene.subject_disparity_range =
        std::max(math::compute_quantile(subject_disparities, options.subject_front_quantile) -
                     math::compute_quantile(subject_disparities, options.subject_back_quantile),
                 1.0F);
    scene.subject_disparity = math::compute_quantile(subject_disparities, 0.5);
    scene.depth_per_disparity =
        static_cast<float>(views[0].images[0].width()) / options.width_to_depth_ratio / scene.subject_disparity_range;
}

/// Inverts scene::decode_sigma(), whose codes are quarter octaves above 2^-6 pixels. The bits of a float approximate
/// its base-2 logarithm to a fifth of a code.
std::uint8_t encode_sigma(float sigma_px) {
    constexpr float kLogBiasCorrection = 1.03F;
    constexpr int kEighthOctaveShift = 20;
    constexpr int kCodeZeroEighths = std::bit_cast<std::int32_t>(0x1p-6F) >> kEighthOctaveShift;
    const int eighths =
        (std::bit_cast<std::int32_t>(sigma_px * kLogBiasCorrection) >> kEighthOctaveShift) - kCodeZeroEighths;
    return sigma_px >= kUnmeasuredSigma ? scene::ShapeLayer::kUnknownSigmaCode
                                        : static_cast<std::uint8_t>(std::max((eighths + 1) / 2, 0));
}

scene::ShapeLayer encode_layer(const ViewInput& view, int index, const scene::ShapeScene& scene) {
    const Size size = view.images[index].size();
    scene::ShapeLayer layer{Image<Rgba8>(size), Image<std::uint16_t>(size),
                            map_pixels(view.disparity_maps[index].sigma, encode_sigma)};
    cv::cvtColor(analysis::as_mat(view.images[index]), analysis::as_mat(layer.image), cv::COLOR_RGB2RGBA);
    cv::insertChannel(analysis::as_mat(view.masks[index]), analysis::as_mat(layer.image), 3);
    analysis::as_mat(view.disparity_maps[index].disparity)
        .convertTo(analysis::as_mat(layer.disparity), CV_16U, 1 / scene.disparity_step,
                   -scene.disparity_origin / scene.disparity_step);
    return layer;
}

}  // namespace

scene::ShapeScene compose_scene(std::vector<ViewInput> views, ProgressRange progress,
                                const CompositionOptions& options) {
    constexpr double kSegmentationEndFraction = 0.6;
    const int layer_count = static_cast<int>(views[0].images.size());
    const int view_count = static_cast<int>(views.size());
    progress.slice(0, kSegmentationEndFraction).begin_stage("Finding the subject", view_count);
    std::vector<std::vector<glm::vec3>> gains;
    for (ViewInput& view : views) {
        gains.push_back(estimate_exposure_gains(view.images, options.exposure));
        separate_subject(view, gains.back(), options.separation);
        progress.advance();
    }
    if (view_count == 2) match_right_exposure(views, gains);

    progress.begin_stage("Assigning layers", view_count);
    scene::ShapeScene scene{.sources = std::vector<scene::LayerSource>(layer_count)};
    set_disparity_scales(views, scene, options);
    for (int eye = 0; eye < view_count; ++eye) {
        scene::ShapeView view{std::vector<scene::ShapeLayer>(layer_count)};
        parallel_for(layer_count, [&](int i) {
            view.layers[i] = encode_layer(views[eye], i, scene);
            view.layers[i].gain = gains[eye][i];
        });
        // Release the input before the solver allocates its volumes.
        views[eye] = {};
        view.assignments = assign_layers(scene, view, {}, progress.get_job_progress(), options.assignment);
        scene.views.push_back(std::move(view));
        progress.advance();
    }
    return scene;
}

}  // namespace lume::shapetime
