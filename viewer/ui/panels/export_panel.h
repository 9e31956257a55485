#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <string>

#include "viewer/export/export_job.h"

namespace lume::ui {

class ViewerState;

/// Runs an ExportJob for the current document on a worker thread. The destructor cancels the job and waits for it.
class ExportPanel {
public:
    ExportPanel() = default;
    ~ExportPanel();
    ExportPanel(const ExportPanel&) = delete;
    ExportPanel& operator=(const ExportPanel&) = delete;

    void draw_controls(ViewerState& state);
    /// Shows the job's notes and, once it has finished, its summary or its error.
    void poll_result(ViewerState& state);
    [[nodiscard]] bool is_busy() const { return result_.valid(); }

private:
    /// Writes to an unused path in the document's directory.
    void start_export(ViewerState& state);

    std::size_t format_index_ = 0;
    std::size_t height_index_ = 0;
    exporting::ExportTiming timing_;
    std::unique_ptr<Progress> progress_;
    std::future<std::string> result_;
};

}  // namespace lume::ui
