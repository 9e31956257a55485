#pragma once

#include <filesystem>

#include "engine/render/edits/edit.h"
#include "viewer/project/serialization/json_cursor.h"

namespace lume::project {

/// One element of a project's "edits". Default values are omitted, and a decal's path is relative to `directory`.
[[nodiscard]] Json encode_edit(const render::Edit& edit, const std::filesystem::path& directory);
/// Decodes the array "edits", and loads each distinct decal image once. Paths are relative to `directory`.
[[nodiscard]] render::EditList decode_edits(const JsonCursor& cursor, const std::filesystem::path& directory);

}  // namespace lume::project
