#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "viewer/jobs/async_loader.h"
#include "viewer/ui/panels/scene_editor.h"
#include "viewer/ui/viewport/viewport.h"

namespace lume::ui {

class ViewerState;

/// The open documents, the editor and viewport of the current one, and the background task that opens more.
///
/// The editor and the viewport exist exactly when a document is open. Functions that change the current document
/// destroy both, so panels must call them through ViewerState::defer_command().
class Workspace {
public:
    explicit Workspace(ViewerState& state) : state_(state) {}

    [[nodiscard]] bool empty() const { return documents_.empty(); }
    [[nodiscard]] std::span<const std::unique_ptr<project::Document>> get_documents() const { return documents_; }
    [[nodiscard]] std::size_t get_current_index() const { return current_index_; }
    // These three require an open document.
    [[nodiscard]] project::Document& get_current_document() { return *documents_[current_index_]; }
    [[nodiscard]] SceneEditor& get_scene_editor() { return *scene_editor_; }
    [[nodiscard]] Viewport& get_viewport() { return *viewport_; }

    /// Adds `document`, replacing any open document with the same path, and makes it current.
    void add_document(std::unique_ptr<project::Document> document);
    /// Makes document `index` current and pauses it. If it cannot be displayed, closes it and rethrows the error.
    void select_document(std::size_t index);

    /// Starts to open scenes, projects or footage in the background. Throws if a load is already running.
    void open_files(std::vector<std::filesystem::path> paths);
    /// Starts to generate the demo scenes in the background. Requires that no load is running.
    void open_demo();
    /// Returns the running load, or null.
    [[nodiscard]] jobs::AsyncLoader* get_loader() const { return loader_.get(); }
    /// Adds the documents that the running load has completed. Once it has ended, rethrows its error, if any.
    void collect_loaded_documents();

private:
    ViewerState& state_;
    std::vector<std::unique_ptr<project::Document>> documents_;
    std::size_t current_index_ = 0;
    // The viewport's renderer refers to the editor, and both refer to the current document.
    std::unique_ptr<SceneEditor> scene_editor_;
    std::unique_ptr<Viewport> viewport_;
    std::unique_ptr<jobs::AsyncLoader> loader_;
};

}  // namespace lume::ui
