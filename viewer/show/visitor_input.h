#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "viewer/show/show_controller.h"

namespace lume::show {

/// An on-screen button of a kiosk.
struct VisitorButton {
    std::string_view label;
    bool is_selected = false;
    std::function<void()> action;
    /// The bounds, in normalised screen coordinates.
    glm::vec2 min_corner{0};
    glm::vec2 max_corner{0};
};

/// Maps a kiosk visitor's taps and drags to the controls that Show::visitor_controls allows. Positions are normalised
/// screen coordinates: (0, 0) at the top left, (1, 1) at the bottom right.
class VisitorInput {
public:
    explicit VisitorInput(ShowController& controller) : controller_(controller) {}

    /// `contact_id` identifies a finger or the mouse. Only the most recent contact is tracked, so a multi-finger tap
    /// counts once.
    void handle_press(std::int64_t contact_id, glm::vec2 position);
    void handle_move(std::int64_t contact_id, glm::vec2 position);
    /// A release without a drag activates the button under it, or else toggles the layer order.
    void handle_release(std::int64_t contact_id);

    /// Pauses playback, and moves the sun or the time by `offset`, in screen widths and heights.
    void apply_drag(glm::vec2 offset);
    /// Toggles the layer order of a shape-time scene. On a time-lapse, toggles whether drags move the time or the sun.
    void toggle_mode();
    /// `direction` is 1 or -1.
    void step_cue(int direction);
    /// The buttons for the active cue, in a row centred at the bottom of the screen. Their actions refer to `this`.
    [[nodiscard]] std::vector<VisitorButton> make_buttons();

private:
    [[nodiscard]] bool is_allowed(VisitorControl control) const;
    /// Whether a drag moves the sun. The visitor's selection expires with the idle timeout.
    [[nodiscard]] bool is_sun_drag_mode() const;

    ShowController& controller_;
    std::optional<std::int64_t> contact_id_;
    glm::vec2 last_position_{0};
    bool is_dragging_ = false;
    bool is_sun_selected_ = false;
};

}  // namespace lume::show
