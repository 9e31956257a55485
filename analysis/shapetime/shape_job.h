#pragma once

#include <filesystem>
#include <vector>

#include "analysis/shapetime/composition.h"
#include "analysis/shapetime/depth_camera.h"
#include "analysis/shapetime/pose_selection.h"
#include "analysis/stereo/stereo_depth.h"
#include "engine/core/progress.h"
#include "engine/media/stereo/stereo_frame_source.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

/// The tuned constants of every stage of a shape-time analysis, other than stereo matching.
struct ShapeAnalysisOptions {
    /// By default, every frame of a sequence of up to this many frames becomes a layer.
    int max_short_sequence_length = 16;
    /// By default, this many poses are selected from a longer sequence.
    int default_pose_count = 6;

    PoseSelectionOptions pose_selection;
    DepthCameraOptions depth_camera;
    CompositionOptions composition;
};

struct ShapeJob {
    media::StereoInputs inputs;
    stereo::StereoOptions stereo;
    /// The indices of the frames that become layers. If empty, they are selected automatically.
    std::vector<int> frame_indices;
    /// The maximum number of poses to select, even from a short sequence. If 0, the sequence length decides.
    int pose_count = 0;
    /// Images that are white on the subject in the left view: one for all layers, one per layer or one per frame.
    std::vector<std::filesystem::path> mask_paths;
    /// Applies equation 1 of Freeman & Zhang 2002 to every pixel of every layer, including the background.
    bool disable_masking = false;
    /// Images whose longer side exceeds this many pixels are downsampled.
    int max_size_px = 4096;
    /// The scene file that the caller will write. The job fails if it is one of the input files.
    std::filesystem::path output_path;
    ShapeAnalysisOptions analysis;
};

/// Reads the inputs of `job` and builds a shape-time scene. Throws Error for unusable input, and Cancelled.
[[nodiscard]] scene::ShapeScene run_shape_job(const ShapeJob& job, ProgressRange progress);

/// Builds a scene from `frames` in memory, which must all have a right image or all have a depth image. `masks` is
/// empty or holds the left view's mask for each frame. The caller fills in ShapeScene::sources.
[[nodiscard]] scene::ShapeScene build_shape_scene(std::vector<media::StereoFrame> frames,
                                                  const stereo::StereoOptions& stereo_options, std::vector<Mask> masks,
                                                  bool disable_masking, ProgressRange progress,
                                                  const ShapeAnalysisOptions& options = {});

}  // namespace lume::shapetime
