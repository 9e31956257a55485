#pragma once

#include <optional>

#include "viewer/show/show.h"

namespace lume::ui {

struct ShowOptions {
    bool is_kiosk = false;
    /// The display for the output, from 0. A presentation on any other display opens a console on display 0.
    int display_index = 0;
    /// Opens the console, a second window with the controls, whatever `display_index` is. A kiosk has none.
    bool has_console = false;
    /// The window size in pixels. Without one, the output is full screen.
    std::optional<Size> size;
    /// Set by show::run_supervisor(), which then expects heartbeats.
    std::optional<int> first_cue_index;
};

/// Runs the main loop of a presentation or kiosk until the presenter or the staff quit.
void run_show(const show::Show& show, const ShowOptions& options, const show::LogCallback& log);

}  // namespace lume::ui
