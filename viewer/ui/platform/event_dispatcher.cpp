#include "viewer/ui/platform/event_dispatcher.h"

#include <utility>

#include "viewer/ui/commands.h"
#include "viewer/ui/shortcuts.h"

namespace lume::ui {

bool EventDispatcher::process_events(ViewerState& state, ImGuiOverlay& overlay, int timeout_ms) {
    state.get_panels().mouse_path_px.clear();
    SDL_Event event;
    if (deferred_event_) {
        event = *std::exchange(deferred_event_, std::nullopt);
    } else if (SDL_WaitEventTimeout(&event, timeout_ms) == 0) {
        return false;
    }
    // ImGui samples input once per frame. Each mouse button event, and each editing key in a text field, therefore gets
    // its own frame, so that short clicks and the end points of drags are not lost.
    for (bool is_first = true; is_first || SDL_PollEvent(&event) != 0; is_first = false) {
        const bool is_key_event = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        const bool is_editing_key =
            is_key_event && (event.key.keysym.sym < SDLK_SPACE || event.key.keysym.sym >= SDLK_DELETE ||
                             (event.key.keysym.mod & KMOD_CTRL) != 0);
        const bool needs_own_frame = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP ||
                                     (is_editing_key && ImGui::GetIO().WantTextInput);
        if (needs_own_frame && !is_first) {
            deferred_event_ = event;
            break;
        }
        overlay.handle_event(event);
        handle_event(event, state);
        if (needs_own_frame) break;
    }
    return true;
}

void EventDispatcher::handle_event(const SDL_Event& event, ViewerState& state) {
    switch (event.type) {
        case SDL_QUIT:
            state.defer_command([&state] { request_quit(state); });
            break;
        case SDL_KEYDOWN:
            handle_key(state, event.key);
            break;
        case SDL_TEXTINPUT:
            // Matched as text, since the key for '?' depends on the keyboard layout.
            if (event.text.text[0] == '?' && !ImGui::GetIO().WantTextInput)
                state.get_panels().is_help_visible = !state.get_panels().is_help_visible;
            break;
        case SDL_DROPFILE:
            dropped_paths_.emplace_back(event.drop.file);
            [[fallthrough]];
        case SDL_DROPTEXT:
            SDL_free(event.drop.file);
            break;
        case SDL_DROPCOMPLETE:
            if (!dropped_paths_.empty())
                state.defer_command(
                    [&state, paths = std::exchange(dropped_paths_, {})] { state.get_workspace().open_files(paths); });
            break;
        case SDL_MOUSEMOTION:
            state.get_panels().mouse_path_px.push_back(glm::vec2(event.motion.x, event.motion.y) *
                                                       state.get_window().get_pixel_ratio());
            return;
        default:
            return;
    }
    state.run_deferred_commands();
    // Commit after each event, so that several key presses in one frame are separate undo steps.
    if (state.has_document() && !ImGui::IsAnyItemActive())
        state.defer_command([&state] { state.get_document().commit_edit(); });
    state.run_deferred_commands();
}

}  // namespace lume::ui
