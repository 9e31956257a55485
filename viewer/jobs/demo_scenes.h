#pragma once

#include <filesystem>
#include <vector>

#include "analysis/demo/demo.h"

namespace lume::jobs {

/// Options that write to the program's state directory. They set `force`, since that directory may contain the demo of
/// an earlier version.
[[nodiscard]] demo::DemoOptions make_default_demo_options();

/// Generates the demo's footage and runs an AnalysisJob on each sequence. Returns the scene files, the time-lapse
/// first. The footage remains in the same directory, as input for the other commands.
[[nodiscard]] std::vector<std::filesystem::path> build_demo_scenes(const demo::DemoOptions& options,
                                                                   Progress& progress);

}  // namespace lume::jobs
