#include "viewer/project/document.h"

#include <format>
#include <optional>
#include <tuple>
#include <utility>

#include "viewer/project/serialization/project_file.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::project {

namespace fs = std::filesystem;

Document::Document(const fs::path& file, LoadedProject loaded)
    : source_{fs::absolute(file), loaded.content_hash},
      scene_path_(loaded.project.scene_path),
      session_(std::move(loaded.scene), loaded.project.render_state),
      origin_(resolve_origin(get_scene())),
      saved_state_(get_render_state()),
      history_(saved_state_),
      load_messages_(std::move(loaded.warnings)) {
    std::optional<render::RenderState> recovered;
    try {
        recovered = autosave_.recover_state(source_, loaded.project, origin_, load_messages_);
    } catch (const std::exception& error) {
        load_messages_.push_back(std::format("Unsaved work could not be recovered: {}", error.what()));
    }
    if (recovered) {
        get_render_state() = std::move(*recovered);
        history_ = UndoHistory(get_render_state());
        load_messages_.emplace_back("Your unsaved work is back. Ctrl+R reverts to the saved state.");
    }
    // The scene may have been analysed again, with other options.
    load_messages_.append_range(reset_unsupported_settings(get_settings(), get_scene_info()));
    history_.record_state(get_render_state());
}

Project Document::make_project() const {
    return {scene_path_, get_render_state(), make_footage_record(origin_, get_render_state())};
}

bool Document::has_same_footage(const Document& other) const {
    return is_same_footage(other.make_project().footage, origin_);
}

void Document::apply_assignments(std::span<const std::string> assignments) {
    apply_setting_assignments(assignments, get_scene(), get_settings());
    history_.record_state(get_render_state());
}

void Document::transfer_state_from(const Document& previous) {
    const auto remap_state = [&](render::RenderState state) {
        std::ignore = remap_times(make_footage_record(previous.origin_, state), origin_, state);
        return state;
    };
    if (!previous.has_unsaved_changes()) {
        get_settings().time.frame = remap_state(previous.get_render_state()).settings.time.frame;
        return;
    }
    get_render_state() = remap_state(previous.get_render_state());
    history_ = UndoHistory(remap_state(previous.history_.get_initial_state()));
    history_.record_state(get_render_state());
    load_messages_.clear();
    // Any other autosave that the constructor recovered stays on disk.
    autosave_ = previous.autosave_;
    try {
        update_autosave();
    } catch (const Error& error) {
        load_messages_.emplace_back(error.what());
    }
}

void Document::update_autosave() {
    if (has_unsaved_changes()) {
        autosave_.write_state(source_, make_project());
    } else {
        autosave_.remove_file();
    }
}

void Document::commit_edit() {
    if (history_.record_state(get_render_state())) update_autosave();
}

void Document::flush_autosave() {
    if (history_.record_state(get_render_state()) || autosave_.is_stale()) update_autosave();
}

void Document::undo() {
    history_.record_state(get_render_state());
    if (!history_.can_undo()) return;
    history_.undo(get_render_state());
    update_autosave();
}

void Document::redo() {
    commit_edit();
    if (!history_.can_redo()) return;
    history_.redo(get_render_state());
    update_autosave();
}

void Document::revert_to_saved() {
    history_.record_state(get_render_state());
    render::RenderState reverted_state = saved_state_;
    settings::copy_settings(get_settings(), settings::SettingScope::kNavigation, reverted_state.settings);
    std::ignore = reset_unsupported_settings(reverted_state.settings, get_scene_info());
    get_render_state() = std::move(reverted_state);
    commit_edit();
}

fs::path Document::get_save_path() const {
    return has_project_extension(get_path()) ? get_path()
                                             : find_unused_path(fs::path(get_path()).replace_extension(".json"));
}

fs::path Document::save(const fs::path& requested_path) {
    if (!has_project_extension(requested_path))
        throw Error("{}: a project's name must end in .json", requested_path.string());
    if (!exists(scene_path_))
        throw Error("{} does not exist; save once its analysis has finished, or restore the file",
                    scene_path_.string());
    require_distinct_from_inputs(requested_path, std::span(&scene_path_, 1));
    std::error_code ignored_error;
    const bool has_conflict = equivalent(requested_path, get_path(), ignored_error) &&
                              hash_project_file(requested_path) != source_.content_hash;
    fs::path target = has_conflict ? find_unused_path(requested_path) : requested_path;
    write_project(make_project(), target);
    history_.record_state(get_render_state());
    saved_state_ = get_render_state();
    source_ = {fs::absolute(target), hash_project_file(target)};
    autosave_.remove_file();
    return target;
}

}  // namespace lume::project
