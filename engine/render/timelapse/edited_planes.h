#pragma once

#include "engine/render/edits/edit.h"
#include "engine/render/timelapse/downsampling.h"

namespace lume::render {

/// The linear RGB values of a white surface in the skylight and sunlight images.
struct WhitePoints {
    glm::vec3 skylight{1};
    glm::vec3 sunlight{1};
};

/// Estimates the white points from the brightest ground pixels and the mean ground colour.
[[nodiscard]] WhitePoints estimate_white_points(const scene::TimelapseScene& scene);

/// A copy of a scene's factors with edits applied (Sunkavalli et al. 2007, section 6.4). The copy is allocated at the
/// first edit, and the scene is never modified.
class EditedPlanes {
public:
    explicit EditedPlanes(const scene::TimelapseScene& scene)
        : scene_(scene), white_points_(estimate_white_points(scene)) {}

    /// Returns the planes with exactly `edits` applied. Only the region that differs from the last call is recomputed.
    [[nodiscard]] SurfacePlanes apply_edits(const EditList& edits);
    [[nodiscard]] const WhitePoints& white_points() const { return white_points_; }

private:
    void apply_edit(const Edit& edit, const Rect& area);
    /// `brush` is linear colour and coverage. `coverage_gradient` is the central difference of coverage in x and y.
    void paint_pixel(const Edit& edit, int x, int y, glm::vec4 brush, glm::vec2 coverage_gradient);

    const scene::TimelapseScene& scene_;
    WhitePoints white_points_;
    EditList applied_edits_;
    Image<Rgba8> skylight_;
    Image<Rgba8> sunlight_;
    Image<glm::u16vec2> orientation_;
    Image<scene::TermWeightCodes> terms_;
    /// See SurfacePlanes::edit_masks. Empty until the first edit.
    Image<Rgba8> edit_masks_;
};

}  // namespace lume::render
