#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace lume::test {

/// Runs `command` in a shell with `directory` as its working directory, and returns its wait status: 0 for success.
[[nodiscard]] inline int run_shell_command(const std::filesystem::path& directory, const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): the commands are the tests' own, and use shell syntax.
    return std::system(("cd '" + directory.string() + "' && " + command).c_str());
}

}  // namespace lume::test
