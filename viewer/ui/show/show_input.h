#pragma once

#include <SDL.h>

#include <glm/vec2.hpp>
#include <optional>

#include "viewer/show/visitor_input.h"

namespace lume::ui {

/// Translates SDL keyboard, touch, mouse and game-controller events into show commands. A presenter, or kiosk staff
/// with the panels open, has every command; a kiosk visitor has only those of show::VisitorInput.
class ShowInput {
public:
    ShowInput(show::ShowController& controller, bool is_kiosk);
    ~ShowInput();
    ShowInput(const ShowInput&) = delete;
    ShowInput& operator=(const ShowInput&) = delete;

    void handle_event(const SDL_Event& event, double now_seconds);
    /// Call once per frame. Applies the analogue stick, and closes a kiosk's panels after the idle timeout.
    void advance_time(double now_seconds);
    /// The mouse position in normalised screen coordinates, if the mouse was used in the last 2 s.
    [[nodiscard]] std::optional<glm::vec2> get_pointer_position(double now_seconds) const;

    show::VisitorInput visitor_input;
    bool panels_visible = false;
    bool quit_requested = false;

private:
    [[nodiscard]] bool is_visitor_mode() const { return is_kiosk_ && !panels_visible; }
    void handle_key_press(const SDL_Keysym& key);
    void handle_visitor_event(const SDL_Event& event, double now_seconds);
    void handle_controller_button(int button);
    /// Stores and returns `pixel` of the window `window_id`, in normalised screen coordinates.
    glm::vec2 track_mouse(Uint32 window_id, glm::ivec2 pixel, double now_seconds);

    show::ShowController& controller_;
    bool is_kiosk_;
    glm::vec2 mouse_position_{0};
    /// The left stick of a game controller, from -1 to 1 on each axis.
    glm::vec2 stick_position_{0};
    std::optional<double> last_mouse_motion_seconds_;
    double last_update_seconds_ = 0;
};

}  // namespace lume::ui
