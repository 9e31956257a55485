#pragma once

#include <filesystem>
#include <vector>

namespace lume::project {

/// Up to 8 scenes and projects that the viewer opened or saved and that still exist, most recent first.
[[nodiscard]] std::vector<std::filesystem::path> load_recent_files();

/// Moves `path` to the front of the list. A write error is ignored, since it must not prevent opening the file.
void add_recent_file(const std::filesystem::path& path);

}  // namespace lume::project
