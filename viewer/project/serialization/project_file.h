#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "engine/core/text.h"
#include "viewer/project/project.h"

namespace lume::project {

/// Parses the content of the project file `path`, and loads its decal images. Relative paths start at the directory of
/// `path`. Settings that `text` omits are taken from `defaults`.
[[nodiscard]] Project parse_project(std::string_view text, const std::filesystem::path& path,
                                    const settings::Settings& defaults = {});
[[nodiscard]] Project read_project(const std::filesystem::path& path, const settings::Settings& defaults = {});

/// Hash of the bytes of `path`, which detects a change whatever the modification time.
[[nodiscard]] std::uint64_t hash_project_file(const std::filesystem::path& path);

/// Writes atomically. Settings at their default are omitted, except time.frame.
void write_project(const Project& project, const std::filesystem::path& path);

}  // namespace lume::project
