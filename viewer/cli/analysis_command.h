#pragma once

#include "viewer/cli/commands.h"
#include "viewer/jobs/analysis_job.h"

namespace lume::cli {

/// Adds --max-size, which both analysis commands take.
void add_max_size_option(CLI::App& command, int& max_size_pixels);

/// Runs `job` with a progress bar, and prints its summary to standard error.
void run_analysis_command(const jobs::AnalysisJob& job);

}  // namespace lume::cli
