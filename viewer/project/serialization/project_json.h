#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "viewer/project/project.h"
#include "viewer/project/serialization/json_cursor.h"

namespace lume::project {

// The JSON form of a project, which autosaves extend with the key "autosave". Paths are relative to `directory`.

[[nodiscard]] Json encode_project(const Project& project, const std::filesystem::path& directory);
/// Loads the images of decals. Settings that `root` omits are taken from `defaults`.
[[nodiscard]] Project decode_project(const JsonCursor& root, const std::filesystem::path& directory,
                                     const settings::Settings& defaults = {});
/// Indents the result of encode_project(), except that the footage record and each edit take one line.
[[nodiscard]] std::string format_project(const Json& json);

[[nodiscard]] FootageRecord decode_footage_record(const JsonCursor& cursor);
[[nodiscard]] std::uint64_t decode_hash(const JsonCursor& cursor);

}  // namespace lume::project
