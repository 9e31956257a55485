#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/core/progress.h"

namespace lume::cli {

/// Replaces each control character in `text` by \xNN, so that a file name cannot inject terminal escapes or newlines.
[[nodiscard]] std::string escape_control_characters(std::string_view text);

/// Runs `job` on a worker thread and rethrows its exception. Prints its notes to standard error, with a progress bar if
/// that is a terminal. SIGINT or SIGTERM cancels the job, and a repeat of the signal terminates the process.
void run_with_progress_bar(const std::function<void(Progress&)>& job);

}  // namespace lume::cli
