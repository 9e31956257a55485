#include "viewer/project/user_data/recent_files.h"

#include <fstream>
#include <string>
#include <system_error>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::project {
namespace {

constexpr std::size_t kMaxRecentFileCount = 8;

/// The file is a sequence of NUL-terminated paths, since NUL is the only byte that no path contains.
std::filesystem::path get_recent_list_path() {
    return get_state_directory() / "recent";
}

/// Includes missing files, so that entries on an unmounted drive survive a rewrite of the list.
std::vector<std::filesystem::path> read_recent_list() {
    std::vector<std::filesystem::path> paths;
    std::ifstream stream(get_recent_list_path());
    for (std::string entry; paths.size() < kMaxRecentFileCount && std::getline(stream, entry, '\0');)
        paths.emplace_back(entry);
    return paths;
}

}  // namespace

std::vector<std::filesystem::path> load_recent_files() try {
    std::vector<std::filesystem::path> paths = read_recent_list();
    std::error_code ignored_error;
    std::erase_if(paths, [&](const std::filesystem::path& path) { return !is_regular_file(path, ignored_error); });
    return paths;
} catch (const Error&) {
    return {};
}

void add_recent_file(const std::filesystem::path& path) try {
    const std::filesystem::path absolute_path = absolute(path).lexically_normal();
    std::string content = absolute_path.native() + '\0';
    for (const std::filesystem::path& listed_path : read_recent_list()) {
        if (listed_path != absolute_path) content += listed_path.native() + '\0';
    }
    write_file(get_recent_list_path(), content);
} catch (const Error&) {
    return;
}

}  // namespace lume::project
