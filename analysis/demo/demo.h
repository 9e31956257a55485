#pragma once

#include <filesystem>
#include <string_view>

#include "engine/core/progress.h"

namespace lume::demo {

/// The subdirectory of the time-lapse frames.
inline constexpr std::string_view kDemoSquareName = "demo-square";
/// The subdirectory of the stereo footage, which contains `left` and `right`.
inline constexpr std::string_view kDemoCoinName = "demo-coin";

struct DemoOptions {
    std::filesystem::path output_directory;
    /// The width of the time-lapse, in pixels. The stereo footage is 5/8 as wide.
    int width = 1280;
    /// Replaces files that are not earlier outputs of the demo.
    bool force = false;
};

/// Generates footage of each kind as JPEG files. They carry no output marker, so a render never replaces them. Throws
/// before generating anything if the subdirectories contain JPEG files that an earlier demo did not write.
void write_demo_footage(const DemoOptions& options, Progress& progress);

}  // namespace lume::demo
