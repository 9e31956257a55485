#version 450
// Visualises one time-independent factor: the shift map, the normals, the skylight image or the sunlight image.
// Alpha is the ground coverage.
#include "shaders/timelapse/timelapse_surface.glsl"

layout(binding = 0) uniform Parameters {
    FactorUniforms uniforms;
};

const float kHighlightKnee = 0.6;

void main() {
    EditMasks masks;
    SurfaceFactors surface = fetch_surface(masks);
    float ground_coverage = 1.0 - surface.sky_mask;
    vec3 normal = enu_from_equatorial(surface.shift, surface.tilt, uniforms.latitude_radians);
    vec3 colour = uniforms.factor == kFactorSkylight ? surface.skylight * uniforms.skylight_gain.rgb
                                                     : surface.sunlight * uniforms.sunlight_gain.rgb;
    result = vec4(srgb_from_linear(compress_highlights(colour, kHighlightKnee)), ground_coverage);
    if (uniforms.factor == kFactorShift) {
        // Cyclic colour map: blue before centre_hour_angle, light grey at it, and orange after it.
        float angle = surface.shift - uniforms.centre_hour_angle;
        result.rgb = (0.5 + 0.25 * cos(angle) + sin(angle) * vec3(0.42, 0.04, -0.42)) * ground_coverage;
    }
    if (uniforms.factor == kFactorNormals) result.rgb = (0.5 + 0.5 * normal) * ground_coverage;
}
