#include "viewer/ui/state/workspace.h"

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

#include "viewer/project/user_data/recent_files.h"
#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

void Workspace::add_document(std::unique_ptr<project::Document> document) {
    const auto existing = std::ranges::find(documents_, weakly_canonical(document->get_path()),
                                            [](const auto& other) { return weakly_canonical(other->get_path()); });
    const std::size_t index = existing - documents_.begin();
    if (existing != documents_.end()) {
        if (!project::has_project_extension(document->get_path()) && document->has_same_footage(**existing)) {
            document->transfer_state_from(**existing);
        } else {
            (*existing)->flush_autosave();
        }
    }
    project::add_recent_file(document->get_path());
    for (const std::string& message : document->get_load_messages()) state_.show_message(message);
    viewport_.reset();
    scene_editor_.reset();
    if (existing == documents_.end()) documents_.emplace_back();
    documents_[index] = std::move(document);
    select_document(index);
}

void Workspace::select_document(std::size_t index) {
    // The file picker's callback may refer to the editor that is about to be destroyed.
    state_.get_panels().file_picker.close_dialog();
    viewport_.reset();
    current_index_ = index;
    project::PlaybackSession& session = get_current_document().get_session();
    try {
        scene_editor_ =
            std::visit([this](const auto& scene) { return make_scene_editor(state_, scene); }, session.get_scene());
        viewport_ = std::make_unique<Viewport>(state_.get_window().get_commands(), session.get_scene());
    } catch (const Error&) {
        // The current document must have an editor and a viewport, so this one cannot stay open.
        scene_editor_.reset();
        documents_.erase(documents_.begin() + static_cast<std::ptrdiff_t>(index));
        if (!empty()) select_document(0);
        throw;
    }
    scene_editor_->attach_renderer(viewport_->get_renderer(), RenderPurpose::kInteractive);
    session.pause();
    if (const auto warning = viewport_->get_renderer().get_downscale_warning()) state_.show_message(*warning);
}

void Workspace::open_files(std::vector<std::filesystem::path> paths) {
    if (loader_) throw Error("Another file is still being opened; wait for it, or cancel it.");
    loader_ = std::make_unique<jobs::AsyncLoader>(std::move(paths));
}

void Workspace::open_demo() {
    loader_ = std::make_unique<jobs::AsyncLoader>(jobs::AsyncLoader::DemoTag{});
}

void Workspace::collect_loaded_documents() {
    // Read first, so that a document that is completed during this call is not lost with the loader.
    const bool is_done = loader_->is_done();
    for (std::string& note : loader_->get_progress().take_notes()) state_.show_message(std::move(note));
    auto loaded_documents = loader_->take_documents();
    const std::size_t first_new_index = documents_.size();
    for (auto& document : loaded_documents) add_document(std::move(document));
    if (loaded_documents.size() > 1 && first_new_index < documents_.size()) select_document(first_new_index);
    if (is_done) std::exchange(loader_, nullptr)->rethrow_error();
}

}  // namespace lume::ui
