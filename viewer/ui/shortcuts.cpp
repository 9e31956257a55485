#include "viewer/ui/shortcuts.h"

#include <algorithm>
#include <iterator>

#include "viewer/ui/commands.h"
#include "viewer/ui/viewport/viewport_controls.h"

namespace lume::ui {
namespace {

std::vector<Shortcut> make_window_shortcuts(ViewerState& state) {
    Window& window = state.get_window();
    PanelState& panels = state.get_panels();
    const auto handle_escape = [&] {
        if (panels.is_help_visible) {
            panels.is_help_visible = false;
        } else {
            window.set_full_screen(false);
        }
    };
    return {{"F", "Full screen", SDLK_f, [&] { window.set_full_screen(!window.is_full_screen()); }},
            {"Tab", "Hide or show the panels", SDLK_TAB, [&] { panels.is_visible = !panels.is_visible; }},
            {"? or F1", "This help", SDLK_F1, [&] { panels.is_help_visible = !panels.is_help_visible; }},
            {"Esc", "Close the help, or leave full screen", SDLK_ESCAPE, handle_escape},
            {"Ctrl+O", "Open a scene, a project or footage", SDLK_o, [&] { prompt_open(state); }, KMOD_CTRL},
            {"Ctrl+Q", "Quit; unsaved work is kept", SDLK_q, [&] { request_quit(state); }, KMOD_CTRL}};
}

/// Actions look up the current document when they run, since an earlier deferred command may have replaced it.
std::vector<Shortcut> make_document_shortcuts(ViewerState& state) {
    const auto bind_shuttle = [&state](int direction) {
        return [&state, direction] { state.get_session().shuttle(direction); };
    };
    const auto bind_step = [&state](int frame_offset) {
        return [&state, frame_offset] { state.get_session().step_frames(frame_offset); };
    };
    const auto bind_zoom = [&state](float factor) {
        return [&state, factor] { apply_zoom(state.get_settings(), factor); };
    };
    Workspace& workspace = state.get_workspace();
    const auto bind_cycle_document = [&workspace](std::size_t offset) {
        return [&workspace, offset] {
            workspace.select_document((workspace.get_current_index() + offset) % workspace.get_documents().size());
        };
    };
    const auto add_keyframe = [&] { state.get_panels().keyframe_editor.add_keyframe(state.get_session()); };
    const auto redo_edit = [&] { state.get_document().redo(); };
    const int frame_count = state.get_document().get_scene_info().frame_count;
    std::vector<Shortcut> shortcuts{
        {"Space", "Play or pause", SDLK_SPACE, [&] { state.get_session().toggle_playback(); }},
        {"J, K, L", "Reverse, pause, forward; again for faster", SDLK_j, bind_shuttle(-1)},
        {"", "", SDLK_k, [&] { state.get_session().pause(); }},
        {"", "", SDLK_l, bind_shuttle(1)},
        {"Left, Right", "One frame; ten with Shift", SDLK_LEFT, bind_step(-1), 0, true},
        {"", "", SDLK_RIGHT, bind_step(1), 0, true},
        {"", "", SDLK_LEFT, bind_step(-10), KMOD_SHIFT, true},
        {"", "", SDLK_RIGHT, bind_step(10), KMOD_SHIFT, true},
        {"Home, End", "The first or the last frame", SDLK_HOME, bind_step(-frame_count)},
        {"", "", SDLK_END, bind_step(frame_count)},
        {"Up, Down", "Zoom in or out", SDLK_UP, bind_zoom(1.25F), 0, true},
        {"", "", SDLK_DOWN, bind_zoom(0.8F), 0, true},
        {"Z", "Show the whole picture", SDLK_z, bind_zoom(0)},
        {"W", "Wipe against the scene as shot", SDLK_w, [&] { state.get_panels().toggle_wipe(); }},
        {"I", "Add a keyframe at the playhead", SDLK_i, add_keyframe},
        {"P", "Save a full-size still", SDLK_p, [&] { save_still(state); }},
        {"Ctrl+Z", "Undo; with Shift, redo", SDLK_z, [&] { state.get_document().undo(); }, KMOD_CTRL, true},
        {"", "", SDLK_z, redo_edit, KMOD_CTRL | KMOD_SHIFT, true},
        {"", "", SDLK_y, redo_edit, KMOD_CTRL, true},
        {"Ctrl+R", "Revert to the saved state", SDLK_r, [&] { state.get_document().revert_to_saved(); }, KMOD_CTRL},
        {"Ctrl+S", "Save the project; with Shift, under a new name", SDLK_s, [&] { save_document(state); }, KMOD_CTRL},
        {"", "", SDLK_s, [&] { prompt_save(state); }, KMOD_CTRL | KMOD_SHIFT},
        {"Page Up, Page Down", "The other open scenes", SDLK_PAGEDOWN, bind_cycle_document(1)},
        {"", "", SDLK_PAGEUP, bind_cycle_document(workspace.get_documents().size() - 1)}};
    for (int index = 0; index < kLookShortcutCount; ++index) {
        shortcuts.push_back({index == 0 ? "1 to 9, 0" : "", "Looks; with Shift, the next ten",
                             SDLK_0 + (index + 1) % kDigitKeyCount, [&state, index] { apply_look(state, index); },
                             index < kDigitKeyCount ? 0 : KMOD_SHIFT});
    }
    return shortcuts;
}

/// Maps the top row to digits by scancode, since some keyboard layouts have other characters there.
SDL_Keycode get_shortcut_key_code(const SDL_Keysym& key) {
    const bool is_digit_row = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0;
    return is_digit_row ? SDLK_0 + (key.scancode - SDL_SCANCODE_1 + 1) % kDigitKeyCount : key.sym;
}

}  // namespace

std::vector<Shortcut> collect_shortcuts(ViewerState& state) {
    std::vector<Shortcut> shortcuts;
    if (state.has_document()) {
        shortcuts = make_document_shortcuts(state);
        std::ranges::move(state.get_workspace().get_scene_editor().get_shortcuts(), std::back_inserter(shortcuts));
    }
    std::ranges::move(make_window_shortcuts(state), std::back_inserter(shortcuts));
    return shortcuts;
}

void handle_key(ViewerState& state, const SDL_KeyboardEvent& event) {
    const SDL_Keysym& key = event.keysym;
    const auto is_held = [&](int modifier_mask) { return (key.mod & modifier_mask) != 0; };
    PanelState& panels = state.get_panels();
    if (panels.quit_error) {
        if (key.sym == SDLK_ESCAPE) panels.quit_error.reset();
        if (key.sym == SDLK_d && is_held(KMOD_CTRL)) state.stop_event_loop();
        return;
    }
    if (panels.file_picker.is_open()) {
        if (key.sym == SDLK_ESCAPE) panels.file_picker.close_dialog();
        return;
    }
    if (ImGui::GetIO().WantTextInput || is_held(KMOD_ALT | KMOD_GUI)) return;
    const SDL_Keycode key_code = get_shortcut_key_code(key);
    const int modifiers = (is_held(KMOD_CTRL) ? KMOD_CTRL : 0) | (is_held(KMOD_SHIFT) ? KMOD_SHIFT : 0);
    for (const Shortcut& shortcut : collect_shortcuts(state)) {
        if (shortcut.key_code == key_code && shortcut.modifiers == modifiers &&
            (event.repeat == 0 || shortcut.allows_repeat))
            return state.defer_command(shortcut.action);
    }
}

}  // namespace lume::ui
