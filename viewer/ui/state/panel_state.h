#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "viewer/ui/panels/export_panel.h"
#include "viewer/ui/panels/keyframe_editor.h"
#include "viewer/ui/widgets/file_picker.h"

namespace lume::ui {

/// The state that the immediate-mode panels keep between frames. None of it is saved with a document.
struct PanelState {
    /// Shows the wipe at the centre of the viewport, or hides it.
    void toggle_wipe() { wipe_fraction = wipe_fraction ? std::nullopt : std::optional(0.5F); }

    /// Whether the sidebar and the timeline are shown.
    bool is_visible = true;
    bool is_help_visible = false;
    /// The position of the before/after wipe as a fraction of the viewport's width, or nullopt if it is hidden.
    std::optional<float> wipe_fraction;
    /// Every pointer position received during this frame, in window pixels. ImGui keeps only the last.
    std::vector<glm::vec2> mouse_path_px;
    /// The files that the welcome screen lists.
    std::vector<std::filesystem::path> recent_paths;
    /// The content of the text field for the name of a new look.
    std::string look_name;
    /// The autosave error that blocks quitting. While it is set, the quit dialog is open.
    std::optional<std::string> quit_error;

    KeyframeEditor keyframe_editor;
    ExportPanel export_panel;
    FilePicker file_picker;
};

}  // namespace lume::ui
