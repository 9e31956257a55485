#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>

#include "engine/core/progress.h"
#include "engine/media/sequence/frame_source.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::jobs {

struct PreviewOptions {
    /// Footage with at most this many pixels over all frames is fully analysed in about two seconds.
    std::size_t max_fast_pixel_count = 50'000'000;
    /// The number of frames sampled from the whole footage.
    int frame_count = 48;
    /// The longer side of the sampled frames.
    int max_side_pixels = 480;
};

/// Whether the full analysis of `footage` is slow enough to justify a preview.
[[nodiscard]] bool needs_preview(const media::FrameSource& footage, const PreviewOptions& options = {});

/// Factors a few downsampled frames of `inputs` with default FactorOptions. Returns nullopt on cancellation or any
/// other Error, since so few frames can fail where the whole footage succeeds.
[[nodiscard]] std::optional<scene::TimelapseScene> try_analyse_preview(std::span<const std::filesystem::path> inputs,
                                                                       Progress& progress,
                                                                       const PreviewOptions& options = {});

}  // namespace lume::jobs
