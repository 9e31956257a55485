#include "viewer/jobs/timelapse_preview.h"

#include <utility>
#include <vector>

#include "analysis/timelapse/factor.h"
#include "engine/core/error.h"
#include "engine/media/metadata/content_hash.h"
#include "viewer/project/origin/footage_origin.h"

namespace lume::jobs {

bool needs_preview(const media::FrameSource& footage, const PreviewOptions& options) {
    return footage.size().area() * footage.estimate_frame_count() > options.max_fast_pixel_count;
}

std::optional<scene::TimelapseScene> try_analyse_preview(std::span<const std::filesystem::path> inputs,
                                                         Progress& progress, const PreviewOptions& options) try {
    const media::FrameSource footage(inputs, {.max_size = options.max_side_pixels});
    std::vector<media::Frame> frames = footage.sample_frames(options.frame_count);
    // The samples are treated as one evenly spaced sequence: their timestamps may be too sparse to resolve each day.
    for (media::Frame& frame : frames) frame.capture = {};
    media::FrameSource samples(footage.name(), std::move(frames));
    scene::TimelapseScene scene = timelapse::factor_footage(samples, {}, progress);
    // With the footage's fingerprint, autosaves of the preview apply to the full scene. The frame IDs match none of the
    // full scene's, so times are converted in proportion to the frame counts.
    scene.origin.fingerprint = project::compute_fingerprint(footage);
    for (int index = 0; index < scene.frame_count(); ++index)
        scene.origin.frame_ids.push_back(media::combine_hashes(~scene.origin.fingerprint, index));
    return scene;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace lume::jobs
