#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/core/progress.h"
#include "viewer/export/export_timeline.h"
#include "viewer/project/project.h"

namespace lume::exporting {

/// Describes the export of a still, an image sequence or a video, for both the command line and the window.
struct ExportJob {
    project::LoadedProject source;
    /// The extension selects the format: .png, .jpg, ProRes for .mov, and H.264 for .mp4, .m4v and .mkv. An image's
    /// name that contains %d or %0Nd, such as %04d, selects a sequence.
    std::filesystem::path output_path;
    /// Defaults to the whole timeline for a video or a sequence, and to the project's current state for a still.
    std::optional<FrameList> frames;
    /// In pixels. Defaults to the scene's native size.
    std::optional<Size> size;
    ExportTiming timing;
    /// Writes 16 bits per channel, which only PNG supports.
    bool use_16_bit = false;
    /// Replaces files that are not earlier renders.
    bool force = false;
};

/// Checks the outputs of `job`, renders it without a display, and returns a one-line summary of what was written.
/// If it throws, including on cancellation, no existing file has been replaced.
std::string run_export_job(const ExportJob& job, Progress& progress);

}  // namespace lume::exporting
