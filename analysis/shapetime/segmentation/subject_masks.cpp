#include "analysis/shapetime/segmentation/subject_masks.h"

#include <algorithm>
#include <utility>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::shapetime {
namespace {

AppearanceModel train_appearance_model(std::span<const RgbdFrame> frames,
                                       std::span<const BackgroundComparison> comparisons,
                                       const BackgroundModel& background, const AppearanceTrainingOptions& options) {
    std::vector<float> disparities;
    for (const RgbdFrame& frame : frames) {
        for (std::size_t i = 0; i < frame.size().area(); i += options.disparity_sample_stride) {
            disparities.push_back(frame.depth.disparity[i]);
        }
    }
    AppearanceModel appearance(math::compute_quantile(disparities, options.min_disparity_quantile),
                               math::compute_quantile(disparities, options.max_disparity_quantile), options.model);
    const auto [width, height] = frames[0].size();
    const int stride = 1 + std::max(width, height) / options.grid_size;
    const std::uint8_t min_subject_evidence = encode_evidence(options.min_subject_evidence);
    for (int y = 0; y < height; y += stride) {
        for (int x = 0; x < width; x += stride) {
            std::size_t subject_count = 0;
            for (std::size_t i = 0; i < frames.size(); ++i) {
                if (comparisons[i].evidence(x, y) < min_subject_evidence) continue;
                appearance.add_sample(frames[i], x, y, PixelClass::kSubject);
                ++subject_count;
            }
            // The plate is certainly background where every layer either agrees with it or occludes it.
            const float support = background.support(x, y);
            const bool is_consistent = subject_count == 0 || support + options.support_margin >
                                                                 static_cast<float>(frames.size() - subject_count);
            if (support > options.min_background_support && is_consistent) {
                appearance.add_sample(background.plate, x, y, PixelClass::kBackground);
            }
        }
    }
    appearance.compute_log_odds();
    return appearance;
}

/// Outline pixels mix subject and background. Removes those that are mostly background, which would form a halo.
void trim_outline(Mask& mask, const Mask& colour_distance, const Mask& static_foreground,
                  const SubjectMaskOptions& options) {
    const Mask max_distance = analysis::apply_morphology(colour_distance, cv::MORPH_DILATE, 1);
    const cv::Mat mostly_background =
        (analysis::as_mat(colour_distance) < analysis::as_mat(max_distance) * options.trim_distance_fraction) &
        (analysis::as_mat(static_foreground) == 0);
    for (int iteration = 0; iteration < options.max_trim_px; ++iteration) {
        analysis::as_mat(mask).setTo(
            0, mostly_background & ~analysis::as_mat(analysis::apply_morphology(mask, cv::MORPH_ERODE, 1)));
    }
}

/// Removes small components that changed colour without coming nearer, which are screens or reflections. Does nothing
/// unless depth separates a larger part of the subject from the plate.
void remove_flat_components(Mask& mask, const Mask& in_front, const Mask& static_foreground,
                            const SubjectMaskOptions& options) {
    const std::size_t pixel_count = mask.size().area();
    const std::size_t area_threshold = pixel_count / options.small_component_divisor;
    if (std::cmp_less(cv::countNonZero(analysis::as_mat(mask) & analysis::as_mat(in_front)), area_threshold)) return;
    Image<int> components(mask.size());
    const int component_count = cv::connectedComponents(analysis::as_mat(mask), analysis::as_mat(components), 4);
    std::vector<std::size_t> areas(component_count);
    std::vector<std::size_t> in_front_areas(component_count);
    for (std::size_t i = 0; i < pixel_count; ++i) {
        if (components[i] == 0) continue;
        ++areas[components[i]];
        in_front_areas[components[i]] += (in_front[i] | static_foreground[i]) != 0 ? 1 : 0;
    }
    for (std::size_t i = 0; i < pixel_count; ++i) {
        const std::size_t area = areas[components[i]];
        if (area < area_threshold && options.in_front_divisor * in_front_areas[components[i]] < area) mask[i] = 0;
    }
}

Mask compute_layer_alpha(const RgbdFrame& frame, BackgroundComparison comparison, const AppearanceModel& appearance,
                         const Mask& static_foreground, analysis::VolumeBuffer& memory,
                         const SubjectMaskOptions& options) {
    Mask& evidence = comparison.evidence;
    for (int y = 0; y < evidence.height(); ++y) {
        for (int x = 0; x < evidence.width(); ++x) {
            const float colour_evidence = options.evidence_per_log_odds * appearance.get_colour_log_odds(frame, x, y);
            const float total_evidence = static_cast<float>(evidence(x, y)) - kNeutralEvidence + colour_evidence;
            evidence(x, y) = std::max(encode_evidence(total_evidence), static_foreground(x, y));
        }
    }
    Mask mask = segment_subject(evidence, frame, memory, options.segmentation);
    trim_outline(mask, comparison.colour_distance, static_foreground, options);
    cv::medianBlur(analysis::as_mat(mask), analysis::as_mat(mask), options.median_filter_size_px);
    remove_flat_components(mask, comparison.in_front, static_foreground, options);
    analysis::as_mat(mask) |=
        analysis::as_mat(analysis::apply_box_filter(comparison.background_rank, options.rank_filter_radius_px)) &
        ~analysis::as_mat(analysis::apply_morphology(mask, cv::MORPH_DILATE, options.subject_margin_px));
    return mask;
}

}  // namespace

std::vector<Mask> compute_subject_masks(std::span<const RgbdFrame> frames, const Mask& dynamic_texture,
                                        BackgroundModel& background, const BackgroundOptions& background_options,
                                        const SubjectMaskOptions& options) {
    const int frame_count = static_cast<int>(frames.size());
    std::vector<BackgroundComparison> comparisons(frame_count);
    const auto compare_frame = [&](int i) {
        comparisons[i] = compare_with_background(frames[i], background, options.comparison);
    };
    parallel_for(frame_count, compare_frame);
    const AppearanceModel appearance = train_appearance_model(frames, comparisons, background, options.appearance);
    refine_background(frames, appearance, background, background_options);
    parallel_for(frame_count, compare_frame);
    std::vector<analysis::VolumeBuffer> worker_memory(get_thread_count());
    const Mask static_foreground =
        detect_static_foreground(dynamic_texture, background, appearance, comparisons, worker_memory[0],
                                 options.segmentation, options.static_foreground);

    std::vector<Mask> masks(frame_count);
    parallel_for_with_workers(frame_count, get_thread_count(), [&](int i, int worker) {
        masks[i] = compute_layer_alpha(frames[i], std::move(comparisons[i]), appearance, static_foreground,
                                       worker_memory[worker], options);
    });
    return masks;
}

}  // namespace lume::shapetime
