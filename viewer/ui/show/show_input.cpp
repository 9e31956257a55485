#include "viewer/ui/show/show_input.h"

#include <algorithm>
#include <cstdint>
#include <glm/geometric.hpp>
#include <utility>

namespace lume::ui {
namespace {

/// 1 for a key that selects the next cue, -1 for the previous, otherwise 0. Presentation remotes send Page Down and Up.
int get_cue_step_direction(SDL_Keycode key) {
    if (key == SDLK_PAGEDOWN || key == SDLK_RIGHT) return 1;
    if (key == SDLK_PAGEUP || key == SDLK_LEFT) return -1;
    return 0;
}

}  // namespace

ShowInput::ShowInput(show::ShowController& controller, bool is_kiosk)
    : visitor_input(controller), controller_(controller), is_kiosk_(is_kiosk) {
    // Without a window manager, the window never receives input focus.
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

ShowInput::~ShowInput() {
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void ShowInput::handle_event(const SDL_Event& event, double now_seconds) {
    constexpr float kAxisFullScale = 32768;
    const bool is_close_request =
        event.type == SDL_QUIT || (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE);
    if (is_close_request && !is_kiosk_) quit_requested = true;
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0) handle_key_press(event.key.keysym);
    if (event.type == SDL_KEYUP && event.key.keysym.sym == SDLK_h) controller_.set_original_view(false);
    if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
    if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
    if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
        stick_position_ = {};
    }
    // Tracked while the panels are open too; otherwise a stick released then would stay deflected indefinitely.
    if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.axis <= SDL_CONTROLLER_AXIS_LEFTY)
        stick_position_[event.caxis.axis] = static_cast<float>(event.caxis.value) / kAxisFullScale;
    if (is_visitor_mode()) handle_visitor_event(event, now_seconds);
    if (panels_visible && (event.type == SDL_MOUSEMOTION || event.type == SDL_MOUSEBUTTONDOWN))
        controller_.record_interaction();
}

void ShowInput::handle_key_press(const SDL_Keysym& key) {
    const auto is_held = [&](int modifier) { return (key.mod & modifier) != 0; };
    const bool is_staff_shortcut = is_held(KMOD_CTRL) && is_held(KMOD_SHIFT) && key.sym == SDLK_F10;
    const int step_direction = get_cue_step_direction(key.sym);
    if (is_visitor_mode() && !is_staff_shortcut) {
        if (step_direction != 0) visitor_input.step_cue(step_direction);
        return;
    }
    controller_.record_interaction();
    if (step_direction != 0) controller_.step_cue(step_direction);
    if (is_staff_shortcut || key.sym == SDLK_TAB) panels_visible = !panels_visible;
    if (key.sym == SDLK_ESCAPE) panels_visible = false;
    if (key.sym == SDLK_b || key.sym == SDLK_PERIOD) controller_.set_blackout(!controller_.is_blackout());
    if (key.sym == SDLK_r) controller_.reset_cue();
    if (key.sym == SDLK_h) controller_.set_original_view(true);
    if (key.sym == SDLK_SPACE && controller_.active_cue)
        controller_.active_cue->is_playing = !controller_.active_cue->is_playing;
    if (key.sym == SDLK_q && is_held(KMOD_CTRL)) quit_requested = true;
}

void ShowInput::handle_visitor_event(const SDL_Event& event, double now_seconds) {
    constexpr std::int64_t kMouseContactId = -1;
    // SDL also reports each touch as mouse events from SDL_TOUCH_MOUSEID, which are ignored.
    const auto is_left_mouse_button = [](const SDL_MouseButtonEvent& button) {
        return button.which != SDL_TOUCH_MOUSEID && button.button == SDL_BUTTON_LEFT;
    };
    switch (event.type) {
        case SDL_MOUSEBUTTONDOWN:
            if (!is_left_mouse_button(event.button)) return;
            return visitor_input.handle_press(
                kMouseContactId, track_mouse(event.button.windowID, {event.button.x, event.button.y}, now_seconds));
        case SDL_MOUSEMOTION:
            if (event.motion.which == SDL_TOUCH_MOUSEID) return;
            return visitor_input.handle_move(
                kMouseContactId, track_mouse(event.motion.windowID, {event.motion.x, event.motion.y}, now_seconds));
        case SDL_MOUSEBUTTONUP:
            if (!is_left_mouse_button(event.button)) return;
            return visitor_input.handle_release(kMouseContactId);
        case SDL_FINGERDOWN:
            return visitor_input.handle_press(event.tfinger.fingerId, {event.tfinger.x, event.tfinger.y});
        case SDL_FINGERMOTION:
            return visitor_input.handle_move(event.tfinger.fingerId, {event.tfinger.x, event.tfinger.y});
        case SDL_FINGERUP:
            return visitor_input.handle_release(event.tfinger.fingerId);
        case SDL_CONTROLLERBUTTONDOWN:
            return handle_controller_button(event.cbutton.button);
        default:
            return;
    }
}

void ShowInput::handle_controller_button(int button) {
    if (button == SDL_CONTROLLER_BUTTON_A) visitor_input.toggle_mode();
    if (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER) visitor_input.step_cue(-1);
    if (button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) visitor_input.step_cue(1);
}

glm::vec2 ShowInput::track_mouse(Uint32 window_id, glm::ivec2 pixel, double now_seconds) {
    glm::ivec2 window_size(1);
    SDL_GetWindowSize(SDL_GetWindowFromID(window_id), &window_size.x, &window_size.y);
    last_mouse_motion_seconds_ = now_seconds;
    mouse_position_ = glm::vec2(pixel) / glm::vec2(window_size);
    return mouse_position_;
}

void ShowInput::advance_time(double now_seconds) {
    constexpr double kMaxStepSeconds = 0.2;
    constexpr float kStickDeadZone = 0.25F;
    constexpr float kStickScreensPerSecond = 0.3F;
    const auto elapsed_seconds =
        static_cast<float>(std::min(now_seconds - std::exchange(last_update_seconds_, now_seconds), kMaxStepSeconds));
    if (is_visitor_mode() && glm::length(stick_position_) > kStickDeadZone)
        visitor_input.apply_drag(stick_position_ * elapsed_seconds * kStickScreensPerSecond);
    // Panels that the staff left open must not remain accessible to visitors.
    if (is_kiosk_ && !controller_.has_interaction()) panels_visible = false;
}

std::optional<glm::vec2> ShowInput::get_pointer_position(double now_seconds) const {
    constexpr double kPointerTimeoutSeconds = 2;
    if (!last_mouse_motion_seconds_ || now_seconds - *last_mouse_motion_seconds_ >= kPointerTimeoutSeconds)
        return std::nullopt;
    return mouse_position_;
}

}  // namespace lume::ui
