#pragma once

#include <memory>
#include <optional>

#include "viewer/ui/state/viewer_state.h"

namespace lume::ui {

/// The brush, eraser, decal and area tools. paint_panel.cpp draws their controls, and paint_tools.cpp converts pointer
/// input to edits.
class PaintTools {
public:
    /// As a fraction of the image height.
    static constexpr settings::ValueRange kRadiusRange{0.002, 0.5};

    PaintTools(ViewerState& state, const scene::TimelapseScene& scene);

    /// Returns nullopt if no paint tool is selected.
    [[nodiscard]] std::optional<render::EditTool> get_tool() const { return tool_; }
    /// Selecting the decal tool before a decal image is loaded opens the file picker instead.
    void select_tool(std::optional<render::EditTool> tool);
    void scale_radius(float factor);

    void draw_panel();
    void handle_pointer(const PointerState& pointer);

private:
    void prompt_for_decal_image();
    void draw_options();
    /// Enables the settings without which edits on the gloss and time layers are invisible. `position` is the edit's
    /// location in normalised image coordinates.
    void enable_layer_settings(glm::vec2 position);
    [[nodiscard]] render::Edit create_edit(glm::vec2 position);
    /// Returns the active edit, extended by this frame's press or drag.
    [[nodiscard]] render::Edit extend_edit(const PointerState& pointer) const;
    void draw_outline(const PointerState& pointer);
    [[nodiscard]] float& get_radius() {
        return tool_ == render::EditTool::kDecal ? decal_radius_ : edit_template_.radius;
    }

    ViewerState& state_;
    const scene::TimelapseScene& scene_;
    std::optional<render::EditTool> tool_;
    /// The parameters that each new edit is initialised from.
    render::Edit edit_template_;
    float decal_radius_ = 0.05F;
    /// The edit in progress: until the button is released or, for an area, until the polygon is closed.
    std::shared_ptr<const render::Edit> active_edit_;
};

}  // namespace lume::ui
