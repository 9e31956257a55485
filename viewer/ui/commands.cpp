#include "viewer/ui/commands.h"

#include <exception>
#include <filesystem>
#include <format>
#include <utility>

#include "viewer/export/still_export.h"
#include "viewer/project/user_data/recent_files.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::ui {
namespace {

void save_document_as(ViewerState& state, const std::filesystem::path& requested_path) {
    const std::filesystem::path written_path = state.get_document().save(requested_path);
    project::add_recent_file(written_path);
    if (written_path == requested_path) return state.show_message(std::format("Saved {}", written_path.string()));
    state.show_message(std::format("{} has changed on disk, so it was not overwritten. Your version was saved as {}",
                                   requested_path.filename().string(), written_path.string()),
                       NotificationSeverity::kError);
}

}  // namespace

void prompt_open(ViewerState& state, std::string button_label) {
    state.get_panels().file_picker.open_dialog(
        std::move(button_label), state.get_dialog_directory(), FilePickerMode::kOpen,
        [&state](const std::filesystem::path& path) { state.get_workspace().open_files({path}); });
}

void save_document(ViewerState& state) {
    save_document_as(state, state.get_document().get_save_path());
}

void prompt_save(ViewerState& state) {
    const auto save_to_path = [&state](std::filesystem::path path) {
        if (!path.has_extension()) path = project::find_unused_path(path += ".json");
        save_document_as(state, path);
    };
    state.get_panels().file_picker.open_dialog("Save the project", state.get_document().get_save_path(),
                                               FilePickerMode::kSave, save_to_path);
}

void save_still(ViewerState& state) {
    const project::Document& document = state.get_document();
    render::RenderState render_state = document.get_render_state();
    render_state.settings.view.zoom = 1;
    render::Renderer renderer(state.get_window().get_commands(), document.get_scene());
    state.get_workspace().get_scene_editor().attach_renderer(renderer, RenderPurpose::kFinal);
    const auto output_path =
        project::find_unused_path(state.get_dialog_directory() / (document.get_path().stem() += "-still.png"));
    exporting::write_still(renderer.render_image(render_state, renderer.get_image_size(render_state.settings)),
                           output_path);
    state.show_message(std::format("Saved {}", output_path.string()));
}

void apply_look(ViewerState& state, std::size_t index) {
    LookLibrary& library = state.get_look_library();
    if (index >= library.get_looks().size()) return;
    library.apply_look(index, state.get_settings());
    if (!state.get_panels().is_visible) state.show_message(library.get_looks()[index].name);
}

void request_quit(ViewerState& state) {
    Workspace& workspace = state.get_workspace();
    for (std::size_t index = 0; index < workspace.get_documents().size(); ++index) {
        try {
            workspace.get_documents()[index]->flush_autosave();
        } catch (const std::exception& error) {
            state.get_panels().file_picker.close_dialog();
            state.get_panels().quit_error = error.what();
            if (index != workspace.get_current_index()) workspace.select_document(index);
            return;
        }
    }
    state.stop_event_loop();
}

}  // namespace lume::ui
