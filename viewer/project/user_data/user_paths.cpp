#include "viewer/project/user_data/user_paths.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <format>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/media/metadata/content_hash.h"

namespace lume::project {
namespace {

/// The program's subdirectory of the XDG base directory `variable_name`, which defaults to $HOME/`default_subpath`.
std::filesystem::path get_xdg_directory(const char* variable_name, const char* default_subpath) {
    const char* const base_directory = std::getenv(variable_name);
    if (base_directory != nullptr && *base_directory != 0) return std::filesystem::path(base_directory) / "chronolume";
    const char* const home_directory = std::getenv("HOME");
    if (home_directory == nullptr) throw Error("cannot locate the user data directory; set HOME or {}", variable_name);
    return std::filesystem::path(home_directory) / default_subpath / "chronolume";
}

}  // namespace

std::filesystem::path get_looks_directory() {
    return get_xdg_directory("XDG_CONFIG_HOME", ".config") / "looks";
}

std::filesystem::path get_state_directory() {
    return get_xdg_directory("XDG_STATE_HOME", ".local/state");
}

std::filesystem::path find_unused_path(const std::filesystem::path& requested_path) {
    std::filesystem::path candidate = requested_path;
    for (int suffix = 2; exists(symlink_status(candidate)); ++suffix) {
        candidate.replace_filename(
            std::format("{}-{}{}", requested_path.stem().string(), suffix, requested_path.extension().string()));
    }
    return candidate;
}

std::string make_hashed_file_name(std::string_view key, std::string_view extension) {
    constexpr std::size_t kMaxPrefixLength = 40;
    std::string prefix(key.substr(key.rfind('/') + 1, kMaxPrefixLength));
    std::ranges::replace_if(prefix, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
    return std::format("{}-{}{}", prefix, media::format_hash(media::hash_bytes(as_byte_span(key))), extension);
}

}  // namespace lume::project
