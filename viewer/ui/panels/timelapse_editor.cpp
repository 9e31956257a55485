#include <cmath>
#include <format>
#include <optional>
#include <utility>

#include "engine/render/placement.h"
#include "engine/render/timelapse/reference_day.h"
#include "viewer/ui/panels/paint_tools.h"
#include "viewer/ui/panels/panels.h"
#include "viewer/ui/widgets/sun_dome.h"
#include "viewer/ui/widgets/timelapse_plots.h"

namespace lume::ui {
namespace {

/// The range of sun azimuths that a drag across the image's width covers.
constexpr float kSunDragSpanDegrees = 280;

/// The editor for time-lapse scenes: relighting, effects, paint tools and the pixel inspector.
class TimelapseEditor final : public SceneEditor {
public:
    TimelapseEditor(ViewerState& state, const scene::TimelapseScene& scene)
        : state_(state),
          scene_(scene),
          sun_dome_(scene),
          paint_tools_(state, scene),
          world_from_view_(glm::transpose(render::estimate_view_from_world(scene))) {}

    [[nodiscard]] const char* get_tab_bar_id() const override { return "timelapse_tabs"; }

    void draw_tabs() override {
        using enum settings::SettingGroup;
        project::Document& document = state_.get_document();
        draw_sidebar_tab("Light", [&] {
            if (sun_dome_.draw_dome(document.get_settings())) state_.get_session().pause();
            if (draw_toggle_button("Drag the sun on the picture", is_sun_tool_active_, begin_grid_cell(0, 1)))
                set_sun_tool_active(!is_sun_tool_active_);
            draw_tooltip("Key S");
            for (const auto group : {kSunPosition, kSun, kSky, kShadows})
                draw_setting_group(group, make_settings_target(document));
        });
        draw_sidebar_tab("Effects", [&] {
            draw_setting_group(kSunCurve, make_settings_target(document));
            draw_sun_curve_editor(scene_, document.get_settings());
            for (const auto group : {kTimeSlices, kSeparateTimes})
                draw_setting_group(group, make_settings_target(document));
        });
        draw_sidebar_tab("Paint", [&] { paint_tools_.draw_panel(); }, std::exchange(should_select_paint_tab_, false));
        is_sun_tool_active_ = is_sun_tool_active_ && !paint_tools_.get_tool();
    }

    void draw_timeline_track(const PlotArea& track) override { plot_light_curves(scene_, track); }

    bool handle_pointer(const PointerState& pointer) override {
        if (paint_tools_.get_tool()) {
            paint_tools_.handle_pointer(pointer);
        } else if (is_sun_tool_active_) {
            drag_sun(pointer);
        } else if (pointer.was_clicked) {
            const bool is_inside_image = pointer.position == glm::clamp(pointer.position, 0.0F, 0.99999F);
            inspected_position_ = is_inside_image ? std::optional(pointer.position) : std::nullopt;
        }
        if (inspected_position_) draw_inspector(pointer);
        return paint_tools_.get_tool() || is_sun_tool_active_;
    }

    std::vector<Shortcut> get_shortcuts() override {
        const auto bind_select_tool = [this](render::EditTool tool) {
            return [this, tool] {
                paint_tools_.select_tool(tool);
                should_select_paint_tab_ = true;
            };
        };
        const auto deselect_tools = [this] {
            set_sun_tool_active(false);
            inspected_position_.reset();
        };
        return {{"S", "Drag the sun on the picture", SDLK_s, [this] { set_sun_tool_active(!is_sun_tool_active_); }},
                {"B, E, D, A", "Brush, eraser, decal, area", SDLK_b, bind_select_tool(render::EditTool::kBrush)},
                {"", "", SDLK_e, bind_select_tool(render::EditTool::kEraser)},
                {"", "", SDLK_d, bind_select_tool(render::EditTool::kDecal)},
                {"", "", SDLK_a, bind_select_tool(render::EditTool::kArea)},
                {"[, ]", "Smaller or larger", SDLK_LEFTBRACKET, [this] { paint_tools_.scale_radius(0.8F); }, 0, true},
                {"", "", SDLK_RIGHTBRACKET, [this] { paint_tools_.scale_radius(1.25F); }, 0, true},
                {"V", "No tool: a drag pans, and a click plots a pixel", SDLK_v, deselect_tools}};
    }

private:
    void set_sun_tool_active(bool is_active) {
        is_sun_tool_active_ = is_active;
        paint_tools_.select_tool(std::nullopt);
    }

    /// Moves the sun with the pointer. The image maps to the half of the sky behind the camera, so that light comes
    /// from the side that the pointer is on: x sets the azimuth, and y the angle from the zenith.
    void drag_sun(const PointerState& pointer) {
        if (pointer.is_hovering)
            ImGui::GetWindowDrawList()->AddCircleFilled(ImGui::GetMousePos(), em_to_pixels(0.7F),
                                                        with_alpha(kSunColour, 170));
        if (!pointer.is_held) return;
        const glm::vec2 position = glm::clamp(pointer.position, 0.0F, 1.0F);
        const float view_azimuth = (position.x - 0.5F) * glm::radians(kSunDragSpanDegrees);
        const glm::vec3 sun_direction = world_from_view_ * glm::vec3(std::sin(view_azimuth), 0, std::cos(view_azimuth));
        state_.get_session().pause();
        sun_dome_.set_sun_position(glm::vec2(sun_direction.x, -sun_direction.y) * glm::mix(0.1F, 1.05F, position.y),
                                   state_.get_settings());
    }

    /// Marks the inspected pixel, and plots its appearance profile in a floating panel.
    void draw_inspector(const PointerState& pointer) {
        ImGui::GetWindowDrawList()->AddCircle(
            to_imvec2(pointer.image_origin_px + *inspected_position_ * pointer.image_extent_px), em_to_pixels(0.4F),
            kSunColour, 0, em_to_pixels(0.12F));
        const glm::ivec2 pixel = *inspected_position_ * render::to_vec2(scene_.size());
        begin_floating_panel("profile", {em_to_pixels(1), ImGui::GetWindowHeight() - em_to_pixels(1)}, {0, 1});
        ImGui::AlignTextToFramePadding();
        draw_text(std::format("Pixel {}, {}", pixel.x, pixel.y));
        ImGui::SameLine(em_to_pixels(20));
        if (ImGui::Button("×")) inspected_position_.reset();
        plot_appearance_profile(scene_, pixel, state_.get_settings().time.frame);
        ImGui::End();
    }

    ViewerState& state_;
    const scene::TimelapseScene& scene_;
    SunDome sun_dome_;
    PaintTools paint_tools_;
    glm::mat3 world_from_view_;
    bool is_sun_tool_active_ = false;
    bool should_select_paint_tab_ = false;
    /// The position of the inspected pixel, in normalised image coordinates.
    std::optional<glm::vec2> inspected_position_;
};

}  // namespace

std::unique_ptr<SceneEditor> make_scene_editor(ViewerState& state, const scene::TimelapseScene& scene) {
    return std::make_unique<TimelapseEditor>(state, scene);
}

}  // namespace lume::ui
