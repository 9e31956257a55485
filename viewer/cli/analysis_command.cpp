#include "viewer/cli/analysis_command.h"

#include <CLI/CLI.hpp>

#include "engine/core/allocator.h"
#include "engine/scene/limits.h"
#include "viewer/cli/console.h"

namespace lume::cli {

void add_max_size_option(CLI::App& command, int& max_size_pixels) {
    command.add_option("--max-size", max_size_pixels, "Downsample images whose longer side exceeds this")
        ->type_name("PIXELS")
        ->check(CLI::Range(16, scene::kMaxSceneDimension))
        ->capture_default_str();
}

void run_analysis_command(const jobs::AnalysisJob& job) {
    configure_allocator_retention();
    run_with_progress_bar(
        [&](Progress& progress) { progress.add_note(jobs::run_analysis_job(job, progress).summary); });
}

}  // namespace lume::cli
