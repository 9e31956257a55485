#pragma once

#include <string>
#include <vector>

#include "viewer/cli/commands.h"
#include "viewer/project/project.h"

namespace lume::cli {

/// The options --look and --set, which every command that renders takes.
struct RenderStateOptions {
    std::string look_name;
    std::vector<std::string> setting_assignments;

    void add_to_command(CLI::App& command);
    /// Returns the look's settings followed by `setting_assignments`, each as KEY=VALUE.
    [[nodiscard]] std::vector<std::string> get_assignments() const;
    /// Loads the project or scene `file` and applies get_assignments().
    [[nodiscard]] project::LoadedProject open_project(const std::filesystem::path& file) const;
};

}  // namespace lume::cli
