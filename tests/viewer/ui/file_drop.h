#pragma once

#include <filesystem>
#include <string>

namespace lume::test {

/// Drops the file at `path` on the focused window of the X display `display_name`, using the XDND protocol. Returns
/// when the window has sent XdndFinished.
void drop_file(const std::string& display_name, const std::filesystem::path& path);

}  // namespace lume::test
