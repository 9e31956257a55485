#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/core/progress.h"
#include "viewer/project/document.h"

namespace lume::jobs {

/// Opens scenes and projects, analyses footage or builds the demo, on a worker thread. The destructor cancels the work
/// and waits for it.
class AsyncLoader {
public:
    /// Footage among `paths` that has no scene yet is analysed, and its scene is saved in the same parent directory.
    /// Long footage first yields a preview document with the path of the final scene.
    explicit AsyncLoader(std::vector<std::filesystem::path> paths);
    struct DemoTag {};
    explicit AsyncLoader(DemoTag);
    ~AsyncLoader();
    AsyncLoader(const AsyncLoader&) = delete;
    AsyncLoader& operator=(const AsyncLoader&) = delete;

    [[nodiscard]] Progress& get_progress() { return progress_; }
    /// Returns the documents that have become ready since the last call.
    [[nodiscard]] std::vector<std::unique_ptr<project::Document>> take_documents();
    void cancel();
    [[nodiscard]] bool is_done() const;
    /// Rethrows the worker's exception, if any. Call it once, after is_done() has returned true.
    void rethrow_error() { task_.get(); }

private:
    void load_paths(const std::vector<std::filesystem::path>& paths);
    /// Opens the existing scene of the footage `inputs`, or else analyses it.
    void load_footage(const std::vector<std::filesystem::path>& inputs);
    void enqueue_document(std::unique_ptr<project::Document> document);

    Progress progress_;
    Progress preview_progress_;
    /// Guards `ready_documents_`.
    std::mutex mutex_;
    std::vector<std::unique_ptr<project::Document>> ready_documents_;
    /// Declared last, so that the worker ends before the other members are destroyed.
    std::future<void> task_;
};

}  // namespace lume::jobs
