#pragma once

#include <SDL_events.h>

#include <functional>
#include <string_view>
#include <vector>

namespace lume::ui {

class ViewerState;

/// The digit keys select the first kDigitKeyCount looks, and with Shift the next kDigitKeyCount.
inline constexpr int kDigitKeyCount = 10;
inline constexpr int kLookShortcutCount = 2 * kDigitKeyCount;

/// A key binding, and its row in the help panel.
struct Shortcut {
    /// The key names in the help panel. If empty, the shortcut has no row of its own.
    std::string_view key_label;
    std::string_view help_text;
    SDL_Keycode key_code = SDLK_UNKNOWN;
    std::function<void()> action;
    /// The exact combination of KMOD_CTRL and KMOD_SHIFT that must be held.
    int modifiers = 0;
    /// Whether keyboard auto-repeat triggers the action again.
    bool allows_repeat = false;
};

/// Returns the shortcuts that are active in `state`, in the order of the help panel.
[[nodiscard]] std::vector<Shortcut> collect_shortcuts(ViewerState& state);

/// Queues the action of the shortcut that matches `event`, unless a dialog or a text field has the keyboard.
void handle_key(ViewerState& state, const SDL_KeyboardEvent& event);

}  // namespace lume::ui
