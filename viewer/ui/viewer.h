#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer/jobs/frame_timing.h"

namespace lume::ui {

struct ViewerOptions {
    /// Scenes and projects to load before the window opens. If empty, the window shows the welcome screen.
    std::vector<std::filesystem::path> paths;
    /// KEY=VALUE setting assignments, applied to each of `paths`.
    std::vector<std::string> assignments;
    /// Scenes, projects or footage to open in the background, as if dropped on the window, which shows any error.
    std::vector<std::filesystem::path> dropped_paths;
    bool autoplay = false;
    /// The window's size in pixels. Defaults to five sixths of the display.
    std::optional<Size> size;
};

/// Returns whether a window can be opened, that is, whether SDL finds a video driver that is not headless.
[[nodiscard]] bool has_display();

/// Opens the viewer's window, and returns when it is closed.
void run_viewer(const ViewerOptions& options);

/// Measures the time to render and present frames of `loaded_project` in a window of `size` without panels.
/// `startup_timer` was started before the project was loaded, and gives the time to the first frame.
[[nodiscard]] jobs::FrameTimes measure_window_frame_times(const project::LoadedProject& loaded_project, Size size,
                                                          const Stopwatch& startup_timer);

}  // namespace lume::ui
