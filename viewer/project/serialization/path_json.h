#pragma once

#include <filesystem>

#include "viewer/project/serialization/json_cursor.h"

namespace lume::project {

/// `path` relative to `directory` where possible. Symbolic links in its parent directories are resolved, as they are in
/// resolve_base_directory().
[[nodiscard]] std::filesystem::path to_project_relative_path(const std::filesystem::path& directory,
                                                             const std::filesystem::path& path);

/// A string or, since JSON strings must be UTF-8 and file names need not be, {"percent_encoded": "caf%E9.lume"}.
[[nodiscard]] Json encode_path(const std::filesystem::path& path);
/// The inverse of encode_path().
[[nodiscard]] std::filesystem::path decode_path(const JsonCursor& cursor);

}  // namespace lume::project
