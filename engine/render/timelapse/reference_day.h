#pragma once

#include <glm/mat3x3.hpp>

#include "engine/render/timelapse/edited_planes.h"
#include "shaders/shared/timelapse_uniforms.h"

namespace lume::render {

/// Estimates the rotation from (east, north, up) to (right, up, toward the camera). The camera's pose is unknown, so
/// it is assumed to be level and to face the mean normal of the visible surfaces.
[[nodiscard]] glm::mat3 estimate_view_from_world(const scene::TimelapseScene& scene);

/// The shadow span with the most sunlight, from which the styles' albedo and normals are computed.
///
/// Sunkavalli et al. 2007, section 6.4, map each shift to an angle on the sun's arc. But the shift of a briefly lit
/// surface is poorly constrained, and exaggerated shading amplifies that noise. So pseudo-normals are computed from a
/// quantity that the fit does constrain: the contrast between a pixel's late-weighted and early-weighted light.
/// Measured normals are used unchanged.
struct ReferenceDay {
    /// Index into TimelapseScene::shadow_spans.
    int span_index = 0;
    /// Centre and half-width of the sunlit range of hour angles, in radians.
    float centre_hour_angle = 0;
    float hour_angle_radius = 1;
    shared::AlbedoUniforms albedo_uniforms{};
    shared::NormalsUniforms normals_uniforms{};
};

[[nodiscard]] ReferenceDay build_reference_day(const scene::TimelapseScene& scene, const WhitePoints& white_points);

/// Returns the unit vector toward `sun`, in the coordinate system of the normals of `day`.
[[nodiscard]] glm::vec3 compute_view_sun_direction(const ReferenceDay& day, math::EquatorialDirection sun,
                                                   float latitude_degrees);

}  // namespace lume::render
