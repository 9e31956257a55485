#include "viewer/ui/state/viewer_state.h"

#include <exception>

#include "viewer/project/user_data/recent_files.h"

namespace lume::ui {

ViewerState::ViewerState(Window& window) : window_(window) {
    panels_.recent_paths = project::load_recent_files();
    defer_command([this] { look_library_.reload_looks(); });
}

std::filesystem::path ViewerState::get_dialog_directory() {
    return (has_document() ? get_document().get_path().parent_path() : std::filesystem::current_path()) / "";
}

void ViewerState::run_deferred_commands() {
    for (const auto& command : std::exchange(deferred_commands_, {})) {
        try {
            command();
        } catch (const gpu::DeviceLost&) {
            throw;
        } catch (const std::exception& error) {
            show_message(error.what(), NotificationSeverity::kError);
        }
    }
}

bool ViewerState::advance_time(double elapsed_seconds) {
    notifications_.advance_time(elapsed_seconds);
    if (workspace_.get_loader() != nullptr) defer_command([this] { workspace_.collect_loaded_documents(); });
    panels_.export_panel.poll_result(*this);
    run_deferred_commands();
    if (!has_document()) return false;

    project::PlaybackSession& session = get_session();
    session.advance_time(elapsed_seconds);
    look_library_.advance_fade(elapsed_seconds);
    const SceneEditor::UpdateResult editor_update = workspace_.get_scene_editor().advance_time(elapsed_seconds);
    if (editor_update.needs_redraw) workspace_.get_viewport().invalidate();
    const bool is_previewing = panels_.keyframe_editor.advance_time(session, elapsed_seconds);
    return is_previewing || session.is_playing() || look_library_.is_fading() || editor_update.is_busy;
}

}  // namespace lume::ui
