#pragma once

#include "viewer/project/playback_session.h"
#include "viewer/project/project.h"
#include "viewer/project/undo_history.h"
#include "viewer/project/user_data/autosave.h"

namespace lume::project {

/// A project that is open for editing, with undo and autosave. Each committed edit is immediately autosaved in
/// get_state_directory(), and is recovered when the same scene or project is next opened, even at another path. The
/// undo history starts at the recovered state, so undo cannot discard it.
class Document {
public:
    /// `file` is a project or a plain scene.
    explicit Document(const std::filesystem::path& file) : Document(file, load_project(file)) {}
    Document(const std::filesystem::path& file, LoadedProject loaded);

    /// The scene, the render state and the playback clock. The accessors below are shorthand for its members.
    [[nodiscard]] PlaybackSession& get_session() { return session_; }
    [[nodiscard]] const scene::Scene& get_scene() const { return session_.get_scene(); }
    [[nodiscard]] const SceneInfo& get_scene_info() const { return session_.get_scene_info(); }
    /// The project, or the scene until a project is saved.
    [[nodiscard]] const std::filesystem::path& get_path() const { return source_.path; }
    /// Panels modify this, and call commit_edit() when the gesture ends.
    [[nodiscard]] render::RenderState& get_render_state() { return session_.get_render_state(); }
    [[nodiscard]] const render::RenderState& get_render_state() const { return session_.get_render_state(); }
    [[nodiscard]] settings::Settings& get_settings() { return session_.get_settings(); }

    /// A copy that outlives the document, for work on another thread.
    [[nodiscard]] LoadedProject make_snapshot() const { return {make_project(), session_.get_shared_scene()}; }

    [[nodiscard]] bool has_unsaved_changes() const { return !has_same_edit_state(get_render_state(), saved_state_); }
    [[nodiscard]] const UndoHistory& get_history() const { return history_; }
    /// Warnings and recovery notices from loading, for the caller to display.
    [[nodiscard]] const std::vector<std::string>& get_load_messages() const { return load_messages_; }

    /// Applies KEY=VALUE settings from the command line as one undo step, which is autosaved only with a later edit.
    void apply_assignments(std::span<const std::string> assignments);

    [[nodiscard]] bool has_same_footage(const Document& other) const;
    /// Takes over the unsaved work and the time of `previous`, another analysis of the same footage, with its times
    /// remapped to this scene.
    void transfer_state_from(const Document& previous);

    /// Ends an undo step and autosaves, if anything has changed.
    void commit_edit();
    /// Call before closing. Like commit_edit(), but also repeats an autosave that failed or that another window
    /// superseded. Throws if closing would lose work.
    void flush_autosave();
    void undo();
    void redo();
    /// Discards the unsaved work, as an undoable step.
    void revert_to_saved();

    /// The project's own file, or for a plain scene an unused name beside it.
    [[nodiscard]] std::filesystem::path get_save_path() const;
    /// Returns the path written. If `requested_path` is the document's own project and has changed on disk since it
    /// was opened or saved, it is left intact and the path is an unused variant of it.
    std::filesystem::path save(const std::filesystem::path& requested_path);

private:
    /// The current state, with an up-to-date footage record.
    [[nodiscard]] Project make_project() const;
    void update_autosave();

    DocumentSource source_;
    std::filesystem::path scene_path_;
    PlaybackSession session_;
    scene::SceneOrigin origin_;
    render::RenderState saved_state_;
    UndoHistory history_;
    Autosave autosave_;
    std::vector<std::string> load_messages_;
};

}  // namespace lume::project
