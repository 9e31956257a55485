#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/render/renderer.h"
#include "viewer/ui/shortcuts.h"
#include "viewer/ui/widgets/plot_area.h"
#include "viewer/ui/widgets/setting_controls.h"

namespace lume::ui {

class ViewerState;

/// The state of the pointer and its left button over the viewport, during one frame.
struct PointerState {
    /// The position in normalised image coordinates (0 to 1, y down), and its change since the previous frame.
    glm::vec2 position;
    glm::vec2 delta;
    /// Every position reported since the previous frame, in normalised image coordinates.
    std::vector<glm::vec2> motion_path;
    /// The rectangle of the whole image in window pixels. When zoomed, it extends beyond the viewport.
    glm::vec2 image_origin_px;
    glm::vec2 image_extent_px;
    bool is_hovering = false;
    bool was_pressed = false;
    bool is_held = false;
    /// Whether the button was released in this frame without a drag.
    bool was_clicked = false;
};

enum class RenderPurpose {
    /// The viewport, which must not block and may show a provisional result.
    kInteractive,
    /// A still, which waits for any computation that it depends on.
    kFinal,
};

/// The panels, tools and shortcuts that are specific to one kind of scene. An instance exists while its document is
/// current. No other part of the viewer depends on the scene's kind.
class SceneEditor {
public:
    struct UpdateResult {
        /// An animation or a background task is running, so frames must be drawn even without input.
        bool is_busy = false;
        /// The image must be rendered again, although the render state is unchanged.
        bool needs_redraw = false;
    };

    virtual ~SceneEditor() = default;

    /// Returns the ImGui ID of the sidebar's tab bar, under which ImGui keeps the selected tab for this kind of scene.
    [[nodiscard]] virtual const char* get_tab_bar_id() const = 0;
    /// Draws the editor's sidebar tabs, by calling draw_sidebar_tab() for each.
    virtual void draw_tabs() = 0;
    /// Draws the content of the timeline's track, whose x axis runs from the first frame to the last.
    virtual void draw_timeline_track(const PlotArea& /*track*/) {}
    /// Returns whether a tool consumes the left button. If not, a left drag pans the view.
    virtual bool handle_pointer(const PointerState& pointer) = 0;
    [[nodiscard]] virtual std::vector<Shortcut> get_shortcuts() = 0;
    /// Configures a newly created renderer of the scene. The editor must outlive it.
    virtual void attach_renderer(render::Renderer& /*renderer*/, RenderPurpose /*purpose*/) {}
    virtual UpdateResult advance_time(double /*elapsed_seconds*/) { return {}; }
};

[[nodiscard]] std::unique_ptr<SceneEditor> make_scene_editor(ViewerState& state, const scene::TimelapseScene& scene);
[[nodiscard]] std::unique_ptr<SceneEditor> make_scene_editor(ViewerState& state, const scene::ShapeScene& scene);

/// Draws one scrollable sidebar tab, calling `draw_content` if it is selected. `force_selected` selects it.
void draw_sidebar_tab(const char* label, const std::function<void()>& draw_content, bool force_selected = false);

}  // namespace lume::ui
