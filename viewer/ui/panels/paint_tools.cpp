#include "viewer/ui/panels/paint_tools.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/media/image/image_io.h"
#include "engine/render/edits/rasterisation.h"
#include "engine/render/placement.h"
#include "engine/render/timelapse/lighting.h"

namespace lume::ui {
namespace {

/// The edge width of an area at hardness 0, as a fraction of the image height.
constexpr float kAreaFeatherRadius = 0.01F;
/// Pointer positions closer than this to an edit's last point are skipped.
constexpr float kMinPointSpacingPx = 1.5F;
/// A click within this distance of an area's first vertex closes the polygon.
constexpr float kCloseRadiusEm = 0.5F;

/// Rounds normalised image coordinates to five decimals, which is below one pixel and keeps the project file short.
glm::vec2 quantise_edit_point(glm::vec2 position) {
    return glm::round(glm::clamp(position, -1.0F, 2.0F) * 1e5F) / 1e5F;
}

float compute_distance_px(glm::vec2 a, glm::vec2 b, const PointerState& pointer) {
    return glm::length((a - b) * pointer.image_extent_px);
}

}  // namespace

PaintTools::PaintTools(ViewerState& state, const scene::TimelapseScene& scene)
    : state_(state), scene_(scene), edit_template_{.colour = glm::vec3(214, 62, 48) / 255.0F} {}

void PaintTools::select_tool(std::optional<render::EditTool> tool) {
    if (tool == render::EditTool::kDecal && !edit_template_.decal_image) return prompt_for_decal_image();
    tool_ = tool;
    active_edit_.reset();
}

void PaintTools::scale_radius(float factor) {
    get_radius() = static_cast<float>(std::clamp<double>(get_radius() * factor, kRadiusRange.min, kRadiusRange.max));
}

void PaintTools::prompt_for_decal_image() {
    state_.get_panels().file_picker.open_dialog(
        "Use as a decal", state_.get_dialog_directory(), FilePickerMode::kOpen,
        [this](const std::filesystem::path& path) {
            edit_template_.decal_image = std::make_shared<const Image<Rgba8>>(media::read_image_with_alpha(path));
            edit_template_.decal_path = absolute(path);
            tool_ = render::EditTool::kDecal;
        });
}

void PaintTools::enable_layer_settings(glm::vec2 position) {
    settings::Settings& settings = state_.get_settings();
    if (edit_template_.layer == render::EditLayer::kGloss) {
        settings.timelapse.gloss_region = settings::GlossRegion::kPainted;
        if (settings.timelapse.gloss_amount > 0) return;
        settings.timelapse.gloss_amount = 2;
        // Choose the offset so that the surface under the brush has its specular peak at the current sun position.
        const glm::ivec2 pixel = glm::clamp(position, 0.0F, 0.9999F) * render::to_vec2(scene_.size());
        const float angle_from_peak = render::evaluate_lighting(scene_, settings, settings.time.frame).sun.hour_angle -
                                      scene::decode_surface_factors(scene_, pixel.x, pixel.y).shift;
        settings.timelapse.gloss_offset =
            std::clamp(std::remainder(glm::degrees(angle_from_peak), 360.0F), -90.0F, 90.0F);
    }
    if (edit_template_.layer == render::EditLayer::kTime) {
        settings.timelapse.slice_shape = settings::SliceShape::kPainted;
        if (settings.timelapse.slice_amount == 0) settings.timelapse.slice_amount = 0.5F;
    }
}

render::Edit PaintTools::create_edit(glm::vec2 position) {
    render::Edit edit = edit_template_;
    edit.tool = *tool_;
    edit.radius = get_radius();
    edit.points = {quantise_edit_point(position)};
    if (edit.tool == render::EditTool::kDecal) {
        edit.colour = glm::vec3(1);
    } else {
        edit.decal_image = nullptr;
        edit.decal_path.clear();
        edit.rotation_degrees = edit.slant = 0;
    }
    // An area's first point is a vertex, whose colour is not representative of the interior.
    if (edit.tool == render::EditTool::kArea) {
        edit.colour_selectivity = 0;
        edit.radius = kAreaFeatherRadius;
    }
    return edit;
}

render::Edit PaintTools::extend_edit(const PointerState& pointer) const {
    render::Edit edit = *active_edit_;
    if (pointer.was_pressed) edit.points.push_back(quantise_edit_point(pointer.position));
    for (const glm::vec2 position : pointer.motion_path) {
        if (compute_distance_px(position, edit.points.back(), pointer) < kMinPointSpacingPx) continue;
        // A drag moves a decal, or an area's last vertex, instead of adding points.
        if (edit.tool == render::EditTool::kDecal || edit.tool == render::EditTool::kArea) edit.points.pop_back();
        edit.points.push_back(quantise_edit_point(position));
    }
    return edit;
}

void PaintTools::handle_pointer(const PointerState& pointer) {
    render::EditList& edits = state_.get_document().get_render_state().edits;
    const bool has_open_area =
        active_edit_ && active_edit_->tool == render::EditTool::kArea && active_edit_->layer == edit_template_.layer;
    if (edits.empty() || edits.back() != active_edit_ || !(pointer.is_held || has_open_area)) active_edit_.reset();
    draw_outline(pointer);
    if (!pointer.is_held) return;
    if (!active_edit_) {
        if (!pointer.was_pressed) return;
        if (tool_ != render::EditTool::kEraser && tool_ != render::EditTool::kArea)
            enable_layer_settings(pointer.position);
        active_edit_ = edits.emplace_back(std::make_shared<const render::Edit>(create_edit(pointer.position)));
    } else if (pointer.was_pressed && compute_distance_px(pointer.position, active_edit_->points.front(), pointer) <
                                          em_to_pixels(kCloseRadiusEm)) {
        glm::vec2 vertex_sum(0);
        for (const glm::vec2 corner : active_edit_->points) vertex_sum += corner;
        enable_layer_settings(vertex_sum / static_cast<float>(active_edit_->points.size()));
        active_edit_.reset();
    } else if (render::Edit extended_edit = extend_edit(pointer); extended_edit != *active_edit_) {
        edits.back() = active_edit_ = std::make_shared<const render::Edit>(std::move(extended_edit));
    }
}

void PaintTools::draw_outline(const PointerState& pointer) {
    if (!pointer.is_hovering && !active_edit_) return;
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const glm::vec2 mouse_px = from_imvec2(ImGui::GetMousePos());
    const auto to_screen = [&](glm::vec2 position) {
        return to_imvec2(pointer.image_origin_px + position * pointer.image_extent_px);
    };
    for (const auto& [colour, width] : {std::pair(with_alpha(kInsetColour, 140), 3.0F), std::pair(kTextColour, 1.0F)}) {
        if (tool_ == render::EditTool::kDecal) {
            const glm::mat2 axes = render::compute_decal_axes(create_edit({})) * pointer.image_extent_px.y;
            for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, 1}})
                draw_list.PathLineTo(to_imvec2(mouse_px + axes * corner));
            draw_list.PathStroke(colour, ImDrawFlags_Closed, width);
        } else if (tool_ != render::EditTool::kArea) {
            draw_list.AddCircle(to_imvec2(mouse_px), edit_template_.radius * pointer.image_extent_px.y, colour, 48,
                                width);
        } else if (active_edit_) {
            for (const glm::vec2 corner : active_edit_->points) draw_list.PathLineTo(to_screen(corner));
            if (pointer.is_hovering) draw_list.PathLineTo(to_imvec2(mouse_px));
            draw_list.PathStroke(colour, 0, width);
            draw_list.AddCircle(to_screen(active_edit_->points.front()), em_to_pixels(kCloseRadiusEm), colour, 0,
                                width);
        }
    }
}

}  // namespace lume::ui
