#version 450
// Outputs view-space normals for the styles, premultiplied by the ground coverage in alpha: either the measured
// normals, or pseudo-normals from the early/late contrast. See engine/render/timelapse/reference_day.h.
#include "shaders/timelapse/timelapse_surface.glsl"

layout(binding = 0) uniform Parameters {
    NormalsUniforms uniforms;
};
// The output of timelapse_albedo.frag.
layout(binding = 5) uniform sampler2D albedo_texture;

// A pseudo-normal's x / z at full contrast, and its constant y / z.
const float kHorizontalSlope = 1.7;
const float kVerticalSlope = 0.25;

void main() {
    EditMasks masks;
    SurfaceFactors surface = fetch_surface(masks);
    float contrast = 2.0 * texelFetch(albedo_texture, ivec2(gl_FragCoord.xy), 0).a - 1.0;
    vec3 pseudo_normal = normalize(vec3(kHorizontalSlope * uniforms.sun_motion_sign * contrast, kVerticalSlope, 1.0));
    vec3 measured_normal =
        mat3(uniforms.view_from_world) * enu_from_equatorial(surface.shift, surface.tilt, uniforms.latitude_radians);
    result = vec4(mix(pseudo_normal, measured_normal, uniforms.measured_weight), 1.0) * (1.0 - surface.sky_mask);
}
