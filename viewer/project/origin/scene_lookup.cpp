#include "viewer/project/origin/scene_lookup.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "engine/core/error.h"
#include "viewer/project/origin/footage_origin.h"
#include "viewer/project/serialization/project_file.h"
#include "viewer/project/user_data/recent_files.h"

namespace lume::project {
namespace {

namespace fs = std::filesystem;

/// Scenes and projects in order of preference.
std::vector<fs::path> list_candidate_files(std::span<const fs::path> directories) {
    std::multimap<fs::file_time_type, fs::path, std::greater<>> files_by_time;
    for (const fs::path& directory : directories) {
        std::error_code ignored_error;
        for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored_error)) {
            if (entry.is_regular_file(ignored_error) &&
                (has_project_extension(entry) || get_lower_case_extension(entry) == ".lume"))
                files_by_time.emplace(entry.last_write_time(ignored_error), entry);
        }
    }
    std::vector<fs::path> files = load_recent_files();
    files.append_range(files_by_time | std::views::values);
    return files;
}

bool is_project_of_footage(const fs::path& file, std::uint64_t fingerprint) try {
    return has_project_extension(file) && is_scene_of_footage(read_project(file).scene_path, fingerprint);
} catch (const Error&) {
    return false;
}

/// The first of `files` that satisfies `predicate` and opens without an error.
std::unique_ptr<Document> open_first_match(std::span<const fs::path> files,
                                           const std::function<bool(const fs::path&)>& predicate) {
    for (const fs::path& file : files) {
        try {
            if (predicate(file)) return std::make_unique<Document>(file);
        } catch (const Error&) {
            continue;
        }
    }
    return nullptr;
}

}  // namespace

std::unique_ptr<Document> open_existing_analysis(std::uint64_t fingerprint, std::span<const fs::path> directories) {
    const std::vector<fs::path> files = list_candidate_files(directories);
    auto scene = open_first_match(files, [&](const fs::path& file) { return is_scene_of_footage(file, fingerprint); });
    if (scene && scene->has_unsaved_changes()) return scene;
    auto project =
        open_first_match(files, [&](const fs::path& file) { return is_project_of_footage(file, fingerprint); });
    return project ? std::move(project) : std::move(scene);
}

}  // namespace lume::project
