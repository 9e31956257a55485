#include "viewer/ui/viewport/viewport_controls.h"

#include <algorithm>
#include <cmath>

#include "engine/math/statistics.h"
#include "engine/render/placement.h"
#include "viewer/ui/widgets/theme.h"

namespace lume::ui {
namespace {

constexpr float kZoomPerWheelStep = 1.2F;

void set_view_centre(settings::Settings& settings, glm::vec2 centre) {
    settings.view.x = std::clamp(centre.x, 0.0F, 1.0F);
    settings.view.y = std::clamp(centre.y, 0.0F, 1.0F);
}

/// Draws the wipe's divider at `wipe_fraction` of the viewport's width, and lets the user drag it.
void draw_wipe(float& wipe_fraction, const Rect& viewport_rect) {
    const glm::vec2 extent = render::to_vec2(viewport_rect.size());
    ImGui::SetCursorScreenPos({wipe_fraction * extent.x - em_to_pixels(0.6F), 0});
    ImGui::InvisibleButton("wipe", {em_to_pixels(1.2F), extent.y});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive()) wipe_fraction = std::clamp(ImGui::GetMousePos().x / extent.x, 0.02F, 0.98F);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const glm::vec2 handle_px(std::floor(wipe_fraction * extent.x), extent.y / 2);
    draw_list.AddLine({handle_px.x, 0}, {handle_px.x, extent.y}, kTextColour, em_to_pixels(0.1F));
    draw_list.AddCircleFilled(to_imvec2(handle_px), em_to_pixels(0.45F), kTextColour);
    const glm::vec2 label_px(handle_px.x - em_to_pixels(4.6F), extent.y - em_to_pixels(2));
    draw_list.AddRectFilled(to_imvec2(label_px - em_to_pixels(0.3F)),
                            to_imvec2(label_px + from_imvec2(ImGui::CalcTextSize("As shot")) + em_to_pixels(0.3F)),
                            with_alpha(kInsetColour, 200), em_to_pixels(0.25F));
    draw_list.AddText(to_imvec2(label_px), kTextColour, "As shot");
}

}  // namespace

void apply_zoom(settings::Settings& settings, float factor, std::optional<glm::vec2> anchor) {
    const settings::ValueRange range = settings::get_setting(&settings::ViewSettings::zoom).range;
    const float zoom =
        std::clamp(settings.view.zoom * factor, static_cast<float>(range.min), static_cast<float>(range.max));
    const glm::vec2 centre(settings.view.x, settings.view.y);
    set_view_centre(settings,
                    zoom == 1 ? glm::vec2(0.5F) : glm::mix(anchor.value_or(centre), centre, settings.view.zoom / zoom));
    settings.view.zoom = zoom;
}

void draw_viewport_controls(ViewerState& state, const Rect& viewport_rect) {
    settings::Settings& settings = state.get_settings();
    const ImGuiIO& io = ImGui::GetIO();
    ImGui::PushClipRect({0, 0}, to_imvec2(render::to_vec2(viewport_rect.size())), false);
    PanelState& panels = state.get_panels();
    if (panels.wipe_fraction) draw_wipe(*panels.wipe_fraction, viewport_rect);
    ImGui::SetCursorScreenPos({0, 0});
    ImGui::InvisibleButton(
        "viewport", to_imvec2(render::to_vec2(viewport_rect.size())),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);

    const Size image_size = state.get_workspace().get_viewport().get_renderer().get_image_size(settings);
    const Rect image_rect = render::compute_image_rect(image_size, viewport_rect.size(), settings);
    const glm::vec2 origin(image_rect.left, image_rect.top);
    const glm::vec2 extent = render::to_vec2(image_rect.size());
    const bool is_active = ImGui::IsItemActive();
    const auto to_image_coordinates = [&](glm::vec2 pixel) { return (pixel - origin) / extent; };
    const PointerState pointer{.position = to_image_coordinates(from_imvec2(io.MousePos)),
                               .delta = ImGui::IsItemActivated() ? glm::vec2(0) : from_imvec2(io.MouseDelta) / extent,
                               .motion_path = math::transform_to_vector(panels.mouse_path_px, to_image_coordinates),
                               .image_origin_px = origin,
                               .image_extent_px = extent,
                               .is_hovering = ImGui::IsItemHovered(),
                               .was_pressed = ImGui::IsItemClicked(),
                               .is_held = is_active && io.MouseDown[0],
                               .was_clicked = ImGui::IsItemDeactivated() && io.MouseReleased[0] &&
                                              io.MouseDragMaxDistanceSqr[0] < em_to_pixels(1)};
    // The displayed centre, which differs from view.x and view.y when the view is clamped to the image's edges.
    const glm::vec2 centre = to_image_coordinates(render::to_vec2(viewport_rect.size()) / 2.0F);
    if (pointer.is_hovering && io.MouseWheel != 0) {
        set_view_centre(settings, centre);
        apply_zoom(settings, std::pow(kZoomPerWheelStep, io.MouseWheel), pointer.position);
    }
    const bool is_tool_drag = state.get_workspace().get_scene_editor().handle_pointer(pointer) && pointer.is_held;
    if (is_active && !is_tool_drag && pointer.delta != glm::vec2(0) && settings.view.zoom > 1)
        set_view_centre(settings, centre - pointer.delta);
    ImGui::PopClipRect();
}

}  // namespace lume::ui
