#version 450
// Writes the guide texture, which sample_guide in shaders/styles/style.glsl decodes:
// r = edge strength, gb = normal.xy mapped to [0, 1], a = ground coverage.
// Edge strength is smoothed along the tangent (Kang, Lee & Chui 2007), which joins edges into tapering strokes and
// removes isolated responses. Surround inhibition (Grigorescu, Petkov & Westenberg 2003) then attenuates dense texture
// such as foliage.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    vec2 uv_step;
};
layout(binding = 1) uniform sampler2D edges;
layout(binding = 2) uniform sampler2D edge_density;
layout(binding = 3) uniform sampler2D normals;

float sum_symmetric_taps(vec2 uv_offset) {
    return textureLod(edges, get_target_uv() + uv_offset, 0.0).r +
           textureLod(edges, get_target_uv() - uv_offset, 0.0).r;
}

void main() {
    vec3 edge = texelFetch(edges, ivec2(gl_FragCoord.xy), 0).xyz;
    vec2 tangent_step = (2.0 * edge.yz - 1.0) * uv_step;
    float strength =
        0.26 * edge.x + 0.22 * sum_symmetric_taps(tangent_step) + 0.15 * sum_symmetric_taps(2.2 * tangent_step);
    // Subtracting the response on both flanks keeps only the ridge, which thins the lines.
    vec2 gradient_step = 0.8 * (2.0 * edge.zy - 1.0) * vec2(1.0, -1.0) * uv_step;
    float flank_strength = sum_symmetric_taps(gradient_step);
    float surround = textureLod(edge_density, get_target_uv(), 0.0).r;
    vec4 normal = texelFetch(normals, ivec2(gl_FragCoord.xy), 0);
    // 0.04 keeps the normalisation from amplifying noise in uniform regions; 1e-3 avoids 0/0 in the sky.
    result =
        vec4(min(2.0 * normal.a, 1.0) * (strength - 0.22 * flank_strength) / (0.04 + 0.55 * strength + 1.8 * surround),
             0.5 + 0.5 * normal.xy / max(normal.a, 1e-3), normal.a);
}
