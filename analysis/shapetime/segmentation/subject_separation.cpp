#include "analysis/shapetime/segmentation/subject_separation.h"

#include <cmath>
#include <utility>

#include "analysis/common/opencv_view.h"
#include "analysis/shapetime/exposure.h"
#include "analysis/shapetime/segmentation/binary_segmentation.h"
#include "engine/core/parallel.h"

namespace lume::shapetime {
namespace {

/// Resizes `frame`, and converts its disparities and sigmas to pixels of the new `size`.
RgbdFrame resize_rgbd_frame(const RgbdFrame& frame, Size size) {
    RgbdFrame result{.depth = {analysis::resize_image(frame.depth.disparity, size, cv::INTER_NEAREST),
                               analysis::resize_image(frame.depth.sigma, size, cv::INTER_NEAREST)}};
    for (int channel = 0; channel < 3; ++channel)
        result.colour[channel] = analysis::downsample_image(frame.colour[channel], size);
    const float scale = static_cast<float>(size.width) / static_cast<float>(frame.size().width);
    for (float& disparity : result.depth.disparity.pixels()) disparity *= scale;
    for (float& sigma : result.depth.sigma.pixels()) sigma *= sigma < kUnmeasuredSigma ? scale : 1;
    return result;
}

}  // namespace

void separate_subject(ViewInput& view, std::span<const glm::vec3> gains, const SubjectSeparationOptions& options) {
    const int layer_count = static_cast<int>(view.images.size());
    if (layer_count == 1 && view.masks.empty())
        view.masks = {Mask(view.images[0].size(), scene::ShapeLayer::kSubjectAlpha)};
    if (!view.masks.empty()) return;
    std::vector<RgbdFrame> frames(layer_count);
    parallel_for(layer_count, [&](int i) {
        frames[i] = {to_colour_planes(view.images[i], gains[i]), std::move(view.disparity_maps[i])};
    });
    const Size size = frames[0].size();
    const double scale = std::sqrt(options.target_pixel_count / static_cast<double>(size.area()));
    BackgroundModel background;
    if (scale > options.max_downsampling_scale) {
        background = estimate_background(frames, options.background);
        const Mask dynamic_texture = detect_dynamic_texture(frames, background.noise_sigma, options.dynamic_texture);
        view.masks = compute_subject_masks(frames, dynamic_texture, background, options.background, options.masks);
    } else {
        const Size reduced_size = scale_size(size, scale);
        std::vector<RgbdFrame> reduced(layer_count);
        parallel_for(layer_count, [&](int i) { reduced[i] = resize_rgbd_frame(frames[i], reduced_size); });
        background = estimate_background(reduced, options.background);
        // Downsampling removes ripples, so dynamic texture is detected in the full-resolution frames.
        const float noise_sigma = background.noise_sigma / static_cast<float>(std::sqrt(scale));
        const Mask dynamic_texture =
            analysis::resize_image(detect_dynamic_texture(frames, noise_sigma, options.dynamic_texture), reduced_size);
        view.masks = compute_subject_masks(reduced, dynamic_texture, background, options.background, options.masks);
        background.plate = resize_rgbd_frame(background.plate, size);
        analysis::VolumeBuffer memory;
        for (int i = 0; i < layer_count; ++i) {
            view.masks[i] = upsample_alpha(view.masks[i], frames[i], memory, options.masks.segmentation);
        }
    }
    repair_depths(frames, view.masks, background.plate.depth, options.depth_repair);
    for (int i = 0; i < layer_count; ++i) view.disparity_maps[i] = std::move(frames[i].depth);
}

}  // namespace lume::shapetime
