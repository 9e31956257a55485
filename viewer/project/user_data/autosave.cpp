#include "viewer/project/user_data/autosave.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <random>
#include <utility>

#include "engine/media/metadata/content_hash.h"
#include "viewer/project/serialization/edits_json.h"
#include "viewer/project/serialization/path_json.h"
#include "viewer/project/serialization/project_file.h"
#include "viewer/project/serialization/project_json.h"
#include "viewer/project/undo_history.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::project {
namespace {

namespace fs = std::filesystem;

/// How an autosave relates to the document that is being opened.
enum class AutosaveRelation {
    kUnrelated,
    /// Work on this document, which may have been moved or renamed.
    kSameDocument,
    /// Work on a version of this project that has since changed on disk.
    kOutdatedProject,
    /// Work on another plain scene of the same footage, which still exists and keeps its autosave.
    kOtherSceneOfFootage,
    /// Work on other footage that had this path.
    kOtherFootageAtPath,
};

struct AutosaveEntry {
    fs::path file;
    DocumentSource source;
    AutosaveRelation relation = AutosaveRelation::kUnrelated;
    bool is_version_1 = false;
};

fs::path get_autosave_directory() {
    return get_state_directory() / "autosave";
}

/// Names sort by their time of creation.
fs::path make_autosave_path() {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    return get_autosave_directory() / std::format("{:020}-{:08x}.json", now.count(), std::random_device()());
}

Json read_json_file(const fs::path& file) {
    return parse_json(as_string_view(read_file(file)));
}

bool opens_footage(const fs::path& file, const FootageRecord& footage) try {
    return is_same_footage(footage, resolve_origin(*load_project(file).scene));
} catch (const Error&) {
    return false;
}

/// Both paths are canonical.
AutosaveRelation classify_autosave(const DocumentSource& recorded, const FootageRecord& footage,
                                   const DocumentSource& opened, const scene::SceneOrigin& origin) {
    using enum AutosaveRelation;
    const bool is_same_path = recorded.path == opened.path;
    if (!is_same_footage(footage, origin)) return is_same_path ? kOtherFootageAtPath : kUnrelated;
    if (has_project_extension(recorded.path) != has_project_extension(opened.path)) return kUnrelated;
    const auto has_moved = [&] { return !opens_footage(recorded.path, footage); };
    if (!has_project_extension(opened.path)) return is_same_path || has_moved() ? kSameDocument : kOtherSceneOfFootage;

    const bool is_same_content = recorded.content_hash == opened.content_hash;
    // In a moved directory, projects of equal content are told apart by their names.
    const fs::path same_name_path = opened.path.parent_path() / recorded.path.filename();
    const bool may_be_moved = same_name_path == opened.path || (is_same_content && !exists(same_name_path));
    if (!is_same_path && !(may_be_moved && has_moved())) return kUnrelated;
    return is_same_content ? kSameDocument : kOutdatedProject;
}

AutosaveEntry read_autosave_entry(const fs::path& file, const DocumentSource& opened,
                                  const scene::SceneOrigin& origin) try {
    const Json json = read_json_file(file);
    const JsonCursor root(json);
    const DocumentSource recorded{decode_path(root["autosave"]["source"]),
                                  decode_hash(root["autosave"]["content_hash"])};
    return {file, recorded, classify_autosave(recorded, decode_footage_record(root["footage"]), opened, origin)};
} catch (const Error&) {
    return {};  // Version 1, damaged, or superseded since the directory was listed.
}

/// Newest first.
std::vector<AutosaveEntry> find_autosaves(const DocumentSource& opened, const scene::SceneOrigin& origin) {
    std::vector<AutosaveEntry> entries;
    std::error_code ignored_error;
    for (const fs::directory_entry& file : fs::directory_iterator(get_autosave_directory(), ignored_error)) {
        if (!has_project_extension(file)) continue;
        AutosaveEntry entry = read_autosave_entry(file, opened, origin);
        if (entry.relation != AutosaveRelation::kUnrelated) entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, std::greater(), &AutosaveEntry::file);

    // Version 1 is named after the document's path, and has only its modification time to detect a conflict.
    const fs::path version_1 = get_autosave_directory() / make_hashed_file_name(opened.path.string(), ".json");
    if (exists(version_1)) {
        const bool is_outdated =
            has_project_extension(opened.path) && last_write_time(opened.path) > last_write_time(version_1);
        entries.push_back({version_1, opened,
                           is_outdated ? AutosaveRelation::kOutdatedProject : AutosaveRelation::kSameDocument, true});
    }
    return entries;
}

/// A decal's image that is missing is assumed to have moved with the document to `opened_file`.
Project read_autosaved_project(const AutosaveEntry& entry, const fs::path& opened_file) {
    Json json = read_json_file(entry.file);
    const JsonCursor root(json);
    const fs::path directory = resolve_base_directory(entry.file);
    for (std::size_t index = 0; const JsonCursor& edit : root["edits"].get_items()) {
        Json& edit_object = json["edits"][index++];
        if (!edit.has_key("picture")) continue;
        const fs::path image = (directory / decode_path(edit["picture"])).lexically_normal();
        if (exists(image)) continue;
        edit_object["picture"] =
            encode_path(opened_file.parent_path() / image.lexically_relative(entry.source.path.parent_path()));
    }
    return decode_project(root, directory);
}

/// has_same_edit_state() compares edits by address, which differs between two loads of one file.
bool is_equal_by_value(const render::RenderState& first, render::RenderState second) {
    const auto encode = [](const auto& edit) { return encode_edit(*edit, "/"); };
    if (!std::ranges::equal(first.edits, second.edits, {}, encode, encode)) return false;
    second.edits = first.edits;
    return has_same_edit_state(first, second);
}

/// Writes `project` beside `document_file` or, if that fails, to the state directory. Returns its path.
fs::path write_unsaved_version(const Project& project, const fs::path& document_file) {
    const fs::path name = document_file.stem() += "-unsaved.json";
    const auto write_to_directory = [&](const fs::path& directory) {
        fs::path file = find_unused_path(directory / name);
        write_project(project, file);
        return file;
    };
    try {
        return write_to_directory(document_file.parent_path());
    } catch (const Error&) {
        return write_to_directory(get_state_directory() / "recovered");
    }
}

}  // namespace

std::optional<render::RenderState> Autosave::recover_state(const DocumentSource& source, const Project& saved,
                                                           const scene::SceneOrigin& origin,
                                                           std::vector<std::string>& messages) {
    using enum AutosaveRelation;
    const DocumentSource opened{fs::weakly_canonical(source.path), source.content_hash};
    std::vector<AutosaveEntry> entries = find_autosaves(opened, origin);
    std::ranges::stable_sort(entries, {}, &AutosaveEntry::relation);

    std::optional<render::RenderState> recovered;
    const auto process_entry = [&](const AutosaveEntry& entry) {
        Project project = read_autosaved_project(entry, opened.path);
        const std::vector<std::string> warnings = remap_times(project.footage, origin, project.render_state);
        project.scene_path = saved.scene_path;
        project.footage = make_footage_record(origin, project.render_state);
        if (is_equal_by_value(project.render_state, saved.render_state) ||
            (recovered && is_equal_by_value(project.render_state, *recovered))) {
            if (entry.relation != kOtherSceneOfFootage) fs::remove(entry.file);
        } else if (recovered || entry.relation == kOutdatedProject) {
            messages.push_back(std::format("{} That work is in {}",
                                           entry.relation == kOutdatedProject
                                               ? "The project has changed since some work was left unsaved."
                                               : "Another window left different unsaved work.",
                                           write_unsaved_version(project, opened.path).string()));
            fs::remove(entry.file);
        } else {
            recovered = project.render_state;
            messages.append_range(warnings);
            if (entry.relation == kSameDocument) path_ = entry.file;
            if (entry.is_version_1) write_state(source, project);
        }
    };
    for (const AutosaveEntry& entry : entries) {
        try {
            if (entry.relation == kOtherFootageAtPath) {
                messages.push_back(std::format(
                    "Unsaved work on an earlier scene of this name was not applied. It is in {}", entry.file.string()));
            } else if (entry.relation != kOtherSceneOfFootage || !recovered) {
                process_entry(entry);
            }
        } catch (const Error& error) {
            messages.push_back(std::format("Unsaved work could not be recovered: {}. It is kept in {}", error.what(),
                                           entry.file.string()));
        }
    }
    return recovered;
}

void Autosave::write_state(const DocumentSource& source, const Project& project) {
    has_failed_ = true;
    fs::path file = make_autosave_path();
    Json json = encode_project(project, resolve_base_directory(file));
    json["autosave"] = {{"source", encode_path(fs::weakly_canonical(source.path))},
                        {"content_hash", media::format_hash(source.content_hash)}};
    write_file(file, format_project(json));
    remove_file();
    path_ = std::move(file);
    has_written_ = true;
}

void Autosave::remove_file() {
    std::error_code ignored_error;
    // Another window may have superseded the file already.
    fs::remove(path_, ignored_error);
    *this = {};
}

bool Autosave::is_stale() const {
    std::error_code ignored_error;
    return has_failed_ || (has_written_ && !exists(path_, ignored_error));
}

}  // namespace lume::project
