#include "analysis/shapetime/shape_job.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

#include "analysis/shapetime/mask_files.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/media/sequence/sequence_decoder.h"
#include "engine/media/stereo/depth_files.h"

namespace lume::shapetime {
namespace {

// The fractions of the job's progress at which its stages end. The remainder is for the caller to save the scene.
constexpr double kReadingEndFraction = 0.05;
constexpr double kDepthEndFraction = 0.7;
constexpr double kCompositionEndFraction = 0.95;

/// Returns the distinct, ascending indices of the frames that become layers.
std::vector<int> select_frames(const ShapeJob& job, const media::StereoFrameSource& source, Progress& progress) {
    const int frame_count = source.frame_count();
    std::vector<int> indices = job.frame_indices;
    if (indices.empty() && job.pose_count == 0 && frame_count <= job.analysis.max_short_sequence_length) {
        indices = std::views::iota(0, frame_count) | std::ranges::to<std::vector>();
    } else if (indices.empty()) {
        std::vector<Image<Rgb8>> thumbnails(frame_count);
        for (int i = 0; i < frame_count; ++i) thumbnails[i] = source.get_thumbnail(i);
        const int pose_count = job.pose_count > 0 ? job.pose_count : job.analysis.default_pose_count;
        indices = select_distinct_poses(thumbnails, pose_count, job.analysis.pose_selection);
        progress.add_note(
            std::format("Chose frames {} of {} (--frames overrides)", join_text(indices, ","), frame_count));
    }
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    if (indices.front() < 0 || indices.back() >= frame_count) {
        throw Error("there is no frame {}; the footage has frames 0 to {}",
                    indices.front() < 0 ? indices.front() : indices.back(), frame_count - 1);
    }
    if (indices.size() > settings::kMaxShapeLayerCount) {
        throw Error("{} frames are too many; a scene has at most {} layers", indices.size(),
                    settings::kMaxShapeLayerCount);
    }
    return indices;
}

/// Returns the longer side, in pixels, at which `image_count` images with the aspect ratio of `size` fit in a scene.
int compute_max_image_side(Size size, std::size_t image_count) {
    // Leaves room for rounding the shorter side up.
    constexpr double kUsableFraction = 0.99;
    const double scale =
        std::sqrt(kUsableFraction * scene::kMaxShapeTexels / static_cast<double>(size.area() * image_count));
    return static_cast<int>(scale * std::max(size.width, size.height));
}

/// Returns a mask of `size` for each of `frame_indices`, or none if `job` names no mask.
std::vector<Mask> read_layer_masks(const ShapeJob& job, std::span<const int> frame_indices, int frame_count,
                                   Size size) {
    if (job.mask_paths.empty()) return {};
    const std::vector<std::filesystem::path> files = media::list_mask_files(job.mask_paths);
    require_distinct_from_inputs(job.output_path, files);
    std::vector<int> file_indices(frame_indices.begin(), frame_indices.end());
    if (std::ssize(files) == 1) {
        std::ranges::fill(file_indices, 0);
    } else if (std::ssize(files) == std::ssize(frame_indices)) {
        std::ranges::iota(file_indices, 0);
    } else if (std::ssize(files) != frame_count) {
        throw Error(
            "{}: contains {} masks; expected one, one for each of the {} layers, or one for each of the {} frames",
            job.mask_paths[0].string(), std::ssize(files), frame_indices.size(), frame_count);
    }
    std::vector<Mask> masks;
    masks.reserve(file_indices.size());
    for (const int index : file_indices) masks.push_back(read_subject_mask(files[index], size));
    return masks;
}

/// Moves the images out of `frames` and computes their disparities by stereo matching.
std::vector<ViewInput> build_stereo_views(std::span<media::StereoFrame> frames, const stereo::StereoOptions& options,
                                          bool has_masks, ProgressRange progress) {
    std::vector<stereo::StereoPair> pairs;
    pairs.reserve(frames.size());
    for (media::StereoFrame& frame : frames) pairs.push_back({std::move(frame.image), std::move(frame.right_image)});
    stereo::StereoDepth depth = stereo::measure_depth(pairs, options, progress);
    if (depth.swapped_eyes && has_masks) {
        throw Error(
            "the eyes seem swapped, so --mask would apply to the wrong camera's images; exchange the two sides and "
            "draw the masks on the new left, or pass --keep-eyes");
    }
    if (depth.swapped_eyes)
        progress.get_job_progress().add_note("The eyes were swapped and have been exchanged (--keep-eyes overrides)");
    std::vector<ViewInput> views(options.both_views ? 2 : 1);
    for (std::size_t eye = 0; eye < views.size(); ++eye) {
        views[eye].disparity_maps = std::move(depth.maps[eye]);
        for (stereo::StereoPair& pair : pairs) views[eye].images.push_back(std::move(pair[eye]));
    }
    return views;
}

/// Moves the images out of `frames` and converts their depths to disparities.
ViewInput build_depth_camera_view(std::span<media::StereoFrame> frames, const DepthCameraOptions& options) {
    ViewInput view;
    std::vector<Image<float>> depths;
    for (media::StereoFrame& frame : frames) {
        view.images.push_back(std::move(frame.image));
        depths.push_back(std::move(frame.depth));
    }
    view.disparity_maps = convert_depths_to_disparities(depths, options);
    return view;
}

}  // namespace

scene::ShapeScene build_shape_scene(std::vector<media::StereoFrame> frames, const stereo::StereoOptions& stereo_options,
                                    std::vector<Mask> masks, bool disable_masking, ProgressRange progress,
                                    const ShapeAnalysisOptions& options) {
    std::vector<ViewInput> views;
    if (frames[0].depth.empty()) {
        views = build_stereo_views(frames, stereo_options, !masks.empty(), progress.slice(0, kDepthEndFraction));
    } else {
        views.push_back(build_depth_camera_view(frames, options.depth_camera));
    }
    views[0].masks = std::move(masks);
    if (disable_masking) {
        for (ViewInput& view : views)
            view.masks.assign(frames.size(), Mask(view.images[0].size(), scene::ShapeLayer::kSubjectAlpha));
    }
    return compose_scene(std::move(views), progress.slice(kDepthEndFraction, kCompositionEndFraction),
                         options.composition);
}

scene::ShapeScene run_shape_job(const ShapeJob& job, ProgressRange progress) {
    progress.slice(0, kReadingEndFraction).begin_stage("Reading");
    std::vector<media::StereoFrame> frames;
    std::vector<Mask> masks;
    std::vector<scene::LayerSource> layer_sources;
    {
        const media::StereoFrameSource source(job.inputs, progress.get_job_progress());
        require_distinct_from_inputs(job.output_path, source.list_files());
        const std::vector<int> frame_indices = select_frames(job, source, progress.get_job_progress());
        const Size size = source.size();
        const int max_side_px = compute_max_image_side(size, frame_indices.size() * (job.stereo.both_views ? 2 : 1));
        if (max_side_px < std::min(job.max_size_px, std::max(size.width, size.height))) {
            progress.get_job_progress().add_note(std::format("Reduced to {} pixels, so that {} layers fit in memory",
                                                             max_side_px, frame_indices.size()));
        }
        frames = source.read_frames(frame_indices, std::min(job.max_size_px, max_side_px), progress.get_job_progress());
        masks = read_layer_masks(job, frame_indices, source.frame_count(), frames[0].image.size());
        for (const int index : frame_indices) layer_sources.push_back({index, source.get_frame_name(index)});
    }
    scene::ShapeScene scene =
        build_shape_scene(std::move(frames), job.stereo, std::move(masks), job.disable_masking, progress, job.analysis);
    scene.sources = std::move(layer_sources);
    return scene;
}

}  // namespace lume::shapetime
