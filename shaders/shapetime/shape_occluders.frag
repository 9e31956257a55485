#version 450
// Downsamples the G-buffer to the occluder map for contact shadows.
// Output: x = subject disparity premultiplied by y, y = subject coverage, z = outline density.
#include "shaders/shapetime/shape_gbuffer.glsl"

layout(binding = 0) uniform Uniforms {
    ShapeResolveUniforms uniforms;
};
layout(binding = 1) uniform sampler2D gbuffer;

// In occluder texels. Above 1, the sample squares of adjacent texels overlap, so no outline falls between them.
const float kSampleSpacing = 1.5;

void main() {
    GBufferSample centre = fetch_gbuffer(gbuffer, ivec2(gl_FragCoord.xy * uniforms.occluder_texel_pixels));
    result = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * kSampleSpacing;
        GBufferSample corner =
            fetch_gbuffer(gbuffer, ivec2((gl_FragCoord.xy + offset) * uniforms.occluder_texel_pixels));
        result.xyz +=
            vec3(corner.subject_mask * corner.disparity, corner.subject_mask, detect_outline(centre, corner)) / 4.0;
    }
}
