#include "analysis/shapetime/segmentation/static_foreground.h"

#include <algorithm>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

/// Returns the horizontal top-hat transform of `disparity` with the given `radius`.
Image<float> compute_protrusion(const Image<float>& disparity, int radius) {
    // Without replicated borders, a wall that approaches the camera at one side of the image would protrude.
    cv::Mat padded;
    cv::copyMakeBorder(analysis::as_mat(disparity), padded, 0, 0, radius, radius, cv::BORDER_REPLICATE);
    cv::morphologyEx(padded, padded, cv::MORPH_TOPHAT, cv::Mat::ones(1, 2 * radius + 1, CV_8U));
    Image<float> protrusion(disparity.size());
    padded.colRange(radius, radius + disparity.width()).copyTo(analysis::as_mat(protrusion));
    return protrusion;
}

/// Returns 255 on each protruding component of `plate` that sufficiently overlaps `foreground`, else 0.
Mask complete_bodies(const analysis::DisparityMap& plate, const Mask& foreground,
                     const BodyCompletionOptions& options) {
    const Size size = foreground.size();
    const Size reduced_size = scale_size(size, std::min(1.0, options.analysis_width_px / size.width));
    Image<float> disparity = analysis::resize_image(plate.disparity, reduced_size, cv::INTER_NEAREST);
    cv::medianBlur(analysis::as_mat(disparity), analysis::as_mat(disparity), options.median_filter_size_px);
    const Image<float> protrusion = compute_protrusion(disparity, reduced_size.width / options.top_hat_radius_divisor);
    const Mask detected = analysis::resize_image(foreground, reduced_size, cv::INTER_NEAREST);
    const double mean_protrusion = cv::mean(analysis::as_mat(protrusion), analysis::as_mat(detected))[0];
    if (mean_protrusion < size.width / options.min_protrusion_divisor) return Mask(size);
    Image<int> components(reduced_size);
    const int component_count = cv::connectedComponents(
        analysis::as_mat(protrusion) > options.protrusion_fraction * mean_protrusion, analysis::as_mat(components), 4);
    std::vector<math::WeightedMean<float>> detected_fractions(component_count);
    for (std::size_t i = 0; i < reduced_size.area(); ++i)
        detected_fractions[components[i]].add(detected[i] != 0 ? 1 : 0);
    const Mask bodies = map_pixels(components, [&](int component) -> std::uint8_t {
        return component > 0 && detected_fractions[component].get_mean() > options.min_detected_fraction ? 255 : 0;
    });
    return analysis::resize_image(analysis::apply_morphology(bodies, cv::MORPH_ERODE, options.erosion_radius_px), size,
                                  cv::INTER_NEAREST);
}

/// Returns the encoded evidence that each pixel of the plate shows the subject.
Mask compute_plate_evidence(const Mask& dynamic_texture, const BackgroundModel& background,
                            const AppearanceModel& appearance, std::span<const BackgroundComparison> comparisons,
                            const StaticForegroundOptions& options) {
    constexpr LinearRamp kByteToFraction(0, 255);
    const RgbdFrame& plate = background.plate;
    Mask occlusion(plate.size());
    for (const BackgroundComparison& comparison : comparisons)
        analysis::as_mat(occlusion) |= analysis::as_mat(comparison.in_front);
    occlusion = analysis::apply_box_filter(occlusion, 1 + plate.size().height / options.occlusion_radius_divisor);
    const auto max_support = static_cast<float>(background.sample_costs.size() - 1);
    const LinearRamp support_weight(options.min_support_fraction * max_support, max_support);
    Mask evidence(plate.size());
    parallel_for(evidence.height(), [&](int y) {
        for (int x = 0; x < evidence.width(); ++x) {
            const float sigma_px = plate.depth.sigma(x, y);
            const float log_odds = appearance.get_colour_log_odds(plate, x, y) +
                                   appearance.get_disparity_log_odds(plate, x, y) * options.disparity_weight(sigma_px);
            evidence(x, y) = encode_evidence(options.evidence_per_log_odds * log_odds +
                                             options.dynamic_texture_evidence * kByteToFraction(dynamic_texture(x, y)) +
                                             options.prior_evidence -
                                             options.unoccluded_evidence * options.unoccluded(occlusion(x, y)) -
                                             options.uncertain_depth_evidence * options.uncertain_depth(sigma_px) -
                                             options.support_evidence * support_weight(background.support(x, y)));
        }
    });
    return evidence;
}

}  // namespace

Mask detect_static_foreground(const Mask& dynamic_texture, const BackgroundModel& background,
                              const AppearanceModel& appearance, std::span<const BackgroundComparison> comparisons,
                              analysis::VolumeBuffer& memory, const SegmentationOptions& segmentation_options,
                              const StaticForegroundOptions& options) {
    const RgbdFrame& plate = background.plate;
    Mask evidence = compute_plate_evidence(dynamic_texture, background, appearance, comparisons, options);
    Mask foreground = segment_subject(evidence, plate, memory, segmentation_options);
    if (const Mask bodies = complete_bodies(plate.depth, foreground, options.body);
        cv::countNonZero(analysis::as_mat(bodies)) > 0) {
        const std::uint8_t min_evidence = encode_evidence(options.body.evidence);
        analysis::as_mat(evidence).setTo(min_evidence,
                                         analysis::as_mat(bodies) & (analysis::as_mat(evidence) < min_evidence));
        foreground = segment_subject(evidence, plate, memory, segmentation_options);
    }
    analysis::as_mat(evidence) &= analysis::as_mat(foreground);
    return evidence;
}

}  // namespace lume::shapetime
