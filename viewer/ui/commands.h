#pragma once

#include <cstddef>
#include <string>

#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

// User commands that both panels and shortcuts invoke. Those that access files may throw, and must be run through
// ViewerState::defer_command().

/// Opens the file picker, and then the selected scene, project or footage. `button_label` is the dialog's title.
void prompt_open(ViewerState& state, std::string button_label = "Open");
/// Saves the current document to its default project path.
void save_document(ViewerState& state);
/// Opens the file picker, and then saves the current document to the selected path.
void prompt_save(ViewerState& state);
/// Renders the current state at the scene's resolution, without zoom, to an unused PNG path beside the document.
void save_still(ViewerState& state);
/// Applies look `index` to the current document. Does nothing if there is no such look.
void apply_look(ViewerState& state, std::size_t index);
/// Quits if every document is saved or autosaved. Otherwise selects the first that is not, and opens the quit dialog.
void request_quit(ViewerState& state);

}  // namespace lume::ui
