#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lume::project {

/// $XDG_CONFIG_HOME/chronolume/looks, which holds the user's looks.
[[nodiscard]] std::filesystem::path get_looks_directory();
/// $XDG_STATE_HOME/chronolume, which holds autosaves, the recent-file list, and a kiosk's log and scenes.
[[nodiscard]] std::filesystem::path get_state_directory();

/// `requested_path` if it does not exist; otherwise the first of STEM-2.EXT, STEM-3.EXT, ... that does not.
[[nodiscard]] std::filesystem::path find_unused_path(const std::filesystem::path& requested_path);

/// A deterministic file name that is valid for any `key`: a sanitised prefix of its last path component, its hash, and
/// `extension`.
[[nodiscard]] std::string make_hashed_file_name(std::string_view key, std::string_view extension);

}  // namespace lume::project
