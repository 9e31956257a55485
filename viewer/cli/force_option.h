#pragma once

#include <CLI/CLI.hpp>

namespace lume::cli {

/// Adds --force, which sets OutputGuard::force, to a command that writes files.
inline void add_force_option(CLI::App& command, bool& force) {
    command.add_flag("--force", force, "Replace files that are not earlier outputs of the same kind");
}

}  // namespace lume::cli
