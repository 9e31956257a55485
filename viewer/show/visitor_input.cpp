#include "viewer/show/visitor_input.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "engine/render/timelapse/lighting.h"

namespace lume::show {
namespace {

/// A contact that moves less than this, in normalised screen coordinates, is a tap.
constexpr float kDragThreshold = 0.015F;

/// A drag across the whole screen covers all frames. It also undoes any drag of the sun.
void drag_time(ActiveCue& cue, float offset_x) {
    settings::Settings& settings = cue.session.get_settings();
    settings.timelapse.sun_free = cue.initial_state.settings.timelapse.sun_free;
    cue.session.seek_frame(settings.time.frame + offset_x * cue.session.get_scene_info().get_last_frame());
}

/// Detaches the sun from its recorded path, starting at its current direction.
void drag_sun(const scene::TimelapseScene& scene, glm::vec2 offset, settings::Settings& settings) {
    constexpr float kAzimuthDegreesPerWidth = 200;
    constexpr float kElevationDegreesPerHeight = 90;
    constexpr float kMinElevationDegrees = 1;
    constexpr float kMaxElevationDegrees = 89;
    auto& timelapse = settings.timelapse;
    const math::HorizontalDirection sun =
        timelapse.sun_free ? math::HorizontalDirection{timelapse.sun_azimuth, timelapse.sun_elevation}
                           : math::to_horizontal(render::evaluate_lighting(scene, settings, settings.time.frame).sun,
                                                 scene.latitude_degrees);
    timelapse.sun_free = true;
    timelapse.sun_azimuth = glm::mod(sun.azimuth_degrees + kAzimuthDegreesPerWidth * offset.x, 360.0F);
    timelapse.sun_elevation = std::clamp(sun.elevation_degrees - kElevationDegreesPerHeight * offset.y,
                                         kMinElevationDegrees, kMaxElevationDegrees);
}

void lay_out_buttons(std::span<VisitorButton> buttons) {
    constexpr float kPitch = 0.2F;
    constexpr float kWidth = 0.18F;
    constexpr float kTop = 0.87F;
    constexpr float kBottom = 0.97F;
    // The screen's centre plus half the gap between two buttons.
    constexpr float kRowCentre = 0.51F;
    float left = kRowCentre - kPitch / 2 * static_cast<float>(buttons.size());
    for (VisitorButton& button : buttons) {
        button.min_corner = {left, kTop};
        button.max_corner = {left + kWidth, kBottom};
        left += kPitch;
    }
}

}  // namespace

bool VisitorInput::is_allowed(VisitorControl control) const {
    if (!controller_.active_cue || !std::ranges::contains(controller_.show.visitor_controls, control)) return false;
    const project::SceneInfo& scene_info = controller_.active_cue->session.get_scene_info();
    switch (control) {
        case VisitorControl::kScenes:
            return controller_.cue_count() > 1;
        case VisitorControl::kTime:
            return true;
        case VisitorControl::kSun:
            return scene_info.has_sun;
        case VisitorControl::kOrder:
            return scene_info.has_layer_order;
    }
    std::unreachable();
}

bool VisitorInput::is_sun_drag_mode() const {
    return is_allowed(VisitorControl::kSun) &&
           (!is_allowed(VisitorControl::kTime) || (is_sun_selected_ && controller_.has_interaction()));
}

void VisitorInput::handle_press(std::int64_t contact_id, glm::vec2 position) {
    is_sun_selected_ = is_sun_drag_mode();
    controller_.record_interaction();
    contact_id_ = contact_id;
    last_position_ = position;
    is_dragging_ = false;
}

void VisitorInput::handle_move(std::int64_t contact_id, glm::vec2 position) {
    if (contact_id_ != contact_id) return;
    if (!is_dragging_ && glm::distance(position, last_position_) < kDragThreshold) return;
    is_dragging_ = true;
    apply_drag(position - last_position_);
    last_position_ = position;
}

void VisitorInput::handle_release(std::int64_t contact_id) {
    if (contact_id_ != contact_id) return;
    contact_id_.reset();
    if (is_dragging_) return;
    for (const VisitorButton& button : make_buttons()) {
        const bool is_hit = glm::clamp(last_position_, button.min_corner, button.max_corner) == last_position_;
        if (is_hit) return button.action();
    }
    if (is_allowed(VisitorControl::kOrder)) toggle_mode();
}

void VisitorInput::apply_drag(glm::vec2 offset) {
    is_sun_selected_ = is_sun_drag_mode();
    controller_.record_interaction();
    if (!is_sun_selected_ && !is_allowed(VisitorControl::kTime)) return;
    ActiveCue& cue = *controller_.active_cue;
    cue.is_playing = false;
    if (is_sun_selected_) {
        drag_sun(std::get<scene::TimelapseScene>(cue.session.get_scene()), offset, cue.session.get_settings());
    } else {
        drag_time(cue, offset.x);
    }
}

void VisitorInput::toggle_mode() {
    is_sun_selected_ = !is_sun_drag_mode();
    controller_.record_interaction();
    if (!is_allowed(VisitorControl::kOrder)) return;
    settings::Settings& settings = controller_.active_cue->session.get_settings();
    settings.shape.order = settings::get_opposite_order(settings.shape.order);
    controller_.start_crossfade();
}

void VisitorInput::step_cue(int direction) {
    controller_.record_interaction();
    if (is_allowed(VisitorControl::kScenes)) controller_.step_cue(direction);
}

std::vector<VisitorButton> VisitorInput::make_buttons() {
    std::vector<VisitorButton> buttons;
    if (is_allowed(VisitorControl::kScenes)) buttons.push_back({"←", false, [this] { step_cue(-1); }});
    if (is_allowed(VisitorControl::kTime) && is_allowed(VisitorControl::kSun)) {
        buttons.push_back({"Drag time", !is_sun_drag_mode(), [this] { is_sun_selected_ = false; }});
        buttons.push_back({"Drag sun", is_sun_drag_mode(), [this] { is_sun_selected_ = true; }});
    }
    if (is_allowed(VisitorControl::kOrder)) buttons.push_back({"Front / back", false, [this] { toggle_mode(); }});
    if (is_allowed(VisitorControl::kScenes)) buttons.push_back({"→", false, [this] { step_cue(1); }});
    lay_out_buttons(buttons);
    return buttons;
}

}  // namespace lume::show
