#include <algorithm>
#include <format>
#include <utility>

#include "shaders/shared/shape_uniforms.h"
#include "viewer/project/shape_solver.h"
#include "viewer/ui/panels/scene_editor.h"
#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {
namespace {

/// The duration of the transition between the front and back orders, which animates shape.turn.
constexpr double kOrderTransitionSeconds = 0.35;
/// Limits the time step of the transition, since the elapsed time may include an idle wait.
constexpr double kMaxTransitionStepSeconds = 0.1;

ImU32 get_layer_swatch_colour(int layer_index, bool is_visible) {
    const glm::vec3 colour = shared::get_layer_colour(layer_index);
    return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, is_visible ? 1 : 0.25F});
}

/// The editor for shape-time scenes: the compositing order, the method, and each layer's visibility and depth offset.
class ShapeEditor final : public SceneEditor {
public:
    ShapeEditor(ViewerState& state, const scene::ShapeScene& scene)
        : state_(state),
          scene_(scene),
          solver_(state.get_document().get_scene()),
          previous_order_(state.get_settings().shape.order) {}

    [[nodiscard]] const char* get_tab_bar_id() const override { return "shape_tabs"; }

    void draw_tabs() override {
        draw_sidebar_tab("Shape", [&] {
            const SettingsTarget target = make_settings_target(state_.get_document());
            draw_order_buttons();
            draw_setting_control(settings::get_setting(&settings::ShapeSettings::method), target);
            if (target.scene_info.has_right_view)
                draw_setting_control(settings::get_setting(&settings::ShapeSettings::stereo), target);
            draw_setting_group(settings::SettingGroup::kTimeAndOrder, target);
            draw_layer_list();
        });
    }

    void draw_timeline_track(const PlotArea& track) override {
        const int layer_count = scene_.frame_count();
        const float radius = std::min(em_to_pixels(0.3F), track.extent.x / static_cast<float>(3 * layer_count));
        const float inset = 2 * radius / track.extent.x;
        for (int i = 0; i < layer_count; ++i) {
            const float x = static_cast<float>(i) / static_cast<float>(std::max(layer_count - 1, 1));
            ImGui::GetWindowDrawList()->AddCircleFilled(
                track.to_screen_position({std::clamp(x, inset, 1 - inset), 0.5F}), radius,
                get_layer_swatch_colour(i, !state_.get_settings().shape.layers.hidden[i]));
        }
    }

    bool handle_pointer(const PointerState& pointer) override {
        if (pointer.was_clicked) toggle_order();
        return false;
    }

    std::vector<Shortcut> get_shortcuts() override {
        return {{"O, or a click", "Front or back order", SDLK_o, [this] { toggle_order(); }}};
    }

    void attach_renderer(render::Renderer& renderer, RenderPurpose purpose) override {
        renderer.set_solution_provider(purpose == RenderPurpose::kFinal ? solver_.make_blocking_provider()
                                                                        : solver_.make_async_provider());
    }

    UpdateResult advance_time(double elapsed_seconds) override {
        detect_order_change();
        const bool is_transitioning = transition_fraction_ > 0;
        const double step_seconds = std::min(elapsed_seconds, kMaxTransitionStepSeconds);
        if (is_transitioning)
            set_transition_fraction(transition_fraction_ - static_cast<float>(step_seconds / kOrderTransitionSeconds));
        const bool has_new_solution = solver_.poll_result();
        return {.is_busy = is_transitioning || has_new_solution || solver_.is_busy(), .needs_redraw = has_new_solution};
    }

private:
    void set_transition_fraction(float fraction) {
        transition_fraction_ = std::max(fraction, 0.0F);
        state_.get_settings().shape.turn = glm::smoothstep(0.0F, 1.0F, transition_fraction_);
    }

    /// Starts the transition if the order has changed, whatever the cause (including undo). A transition in progress is
    /// reversed from its current position.
    void detect_order_change() {
        if (std::exchange(previous_order_, state_.get_settings().shape.order) != state_.get_settings().shape.order)
            set_transition_fraction(1 - transition_fraction_);
    }

    void set_order(settings::ShapeOrder order) {
        state_.get_settings().shape.order = order;
        detect_order_change();
    }

    void toggle_order() { set_order(settings::get_opposite_order(state_.get_settings().shape.order)); }

    void draw_order_buttons() {
        const settings::ShapeOrder order = state_.get_settings().shape.order;
        if (draw_toggle_button("Front", order == settings::ShapeOrder::kFront, begin_grid_cell(0, 2)))
            set_order(settings::ShapeOrder::kFront);
        draw_tooltip("The nearest subject shows. Key O, or a click on the picture.");
        if (draw_toggle_button("Back", order == settings::ShapeOrder::kBack, begin_grid_cell(1, 2)))
            set_order(settings::ShapeOrder::kBack);
        draw_tooltip("The farthest subject shows. Key O, or a click on the picture.");
    }

    void draw_layer_list() {
        settings::LayerArrangement& layers = state_.get_settings().shape.layers;
        draw_heading(solver_.is_busy() ? "Layers (solving)" : "Layers");
        for (int i = 0; i < scene_.frame_count(); ++i) draw_layer_row(i, layers);
        ImGui::BeginDisabled(layers == settings::LayerArrangement());
        if (draw_toggle_button("Reset the layers", false, begin_grid_cell(0, 1))) layers = {};
        ImGui::EndDisabled();
    }

    void draw_layer_row(int layer_index, settings::LayerArrangement& layers) {
        const settings::Setting& offset_setting = settings::get_depth_offset_setting(layer_index);
        const float left = ImGui::GetCursorPosX();
        ImGui::PushID(layer_index);
        ImGui::PushStyleColor(ImGuiCol_CheckMark, get_layer_swatch_colour(layer_index, true));
        if (bool is_visible = !layers.hidden[layer_index]; ImGui::Checkbox("##shown", &is_visible))
            layers.hidden[layer_index] = !is_visible;
        ImGui::PopStyleColor();
        ImGui::SameLine();
        draw_text(std::format("Layer {}", layer_index),
                  layers.hidden[layer_index] ? kSecondaryTextColour : kTextColour);
        draw_tooltip(std::format("Frame {} of the footage: {}", scene_.sources[layer_index].frame_index,
                                 scene_.sources[layer_index].name));

        ImGui::SameLine(left + em_to_pixels(kLabelColumnWidthEm));
        ImGui::SetNextItemWidth(-1);
        float& depth_offset = layers.depth_offsets[layer_index];
        draw_slider("##push", depth_offset, offset_setting.range, 0.0F,
                    depth_offset == 0  ? "%.2f"
                    : depth_offset > 0 ? "%+.2f nearer"
                                       : "%+.2f farther");
        draw_tooltip(format_setting_tooltip(offset_setting));
        ImGui::PopID();
    }

    ViewerState& state_;
    const scene::ShapeScene& scene_;
    project::ShapeSolver solver_;
    settings::ShapeOrder previous_order_;
    /// The remaining fraction of the order transition, which falls linearly from 1 to 0.
    float transition_fraction_ = 0;
};

}  // namespace

std::unique_ptr<SceneEditor> make_scene_editor(ViewerState& state, const scene::ShapeScene& scene) {
    return std::make_unique<ShapeEditor>(state, scene);
}

}  // namespace lume::ui
