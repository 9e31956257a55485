#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "viewer/project/serialization/look_file.h"
#include "viewer/project/serialization/project_file.h"

namespace lume::project {

/// The looks embedded in the executable, in the order of their number-key shortcuts.
[[nodiscard]] std::vector<Look> load_built_in_looks();

/// The looks in get_looks_directory(), sorted by name. An unreadable file is skipped, and its error message appended
/// to `error_messages`.
[[nodiscard]] std::vector<Look> load_user_looks(std::vector<std::string>& error_messages);

/// Replaces any user look with the same name.
void save_user_look(const Look& look);

/// Case-insensitive lookup, in which user looks take precedence. Throws, with the closest name, if there is no match.
[[nodiscard]] Look find_look(std::string_view name);

}  // namespace lume::project
