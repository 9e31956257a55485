#version 450
// The light-independent part of exaggerated shading (Rusinkiewicz, Burns & DeCarlo 2006). Let n_i be the normal at
// scale i, and l_i and d_i the projections of the light l and of n_i onto the tangent plane of n_(i+1). Then
// dot(n_i, l_i) = dot(d_i, l), so d_i can be precomputed.
// Each output word packs one d_i; the last word of the coarse plane packs the smoothest normal instead. The fourth byte
// of the first word is the ground coverage in the fine plane, and the albedo's luma in the coarse plane.
#include "shaders/shared/colour.h"

layout(constant_id = 0) const bool kCoarse = false;

layout(location = 0) out uvec4 result;
layout(binding = 0) uniform Uniforms {
    vec2 uv_per_pixel;
};
layout(binding = 1) uniform sampler2D level0;
layout(binding = 2) uniform sampler2D level1;
layout(binding = 3) uniform sampler2D level2;
layout(binding = 4) uniform sampler2D level3;
layout(binding = 5) uniform sampler2D level4;
layout(binding = 6) uniform sampler2D albedo;

// Returns the unit normal and the ground coverage. The floor avoids 0/0 in the sky.
vec4 sample_normal(sampler2D level) {
    vec4 texel = textureLod(level, gl_FragCoord.xy * uv_per_pixel, 0.0);
    return vec4(texel.xyz / max(length(texel.xyz), 1e-4), texel.a);
}

// Stores signed square roots, which give small components most of the 8-bit precision.
uint pack_vector(vec3 v, float auxiliary) {
    return packSnorm4x8(vec4(sign(v) * sqrt(abs(v)), auxiliary));
}

vec3 project_to_tangent_plane(vec4 normal, vec4 plane_normal) {
    return normal.xyz - plane_normal.xyz * dot(normal.xyz, plane_normal.xyz);
}

void main() {
    vec4 n0 = sample_normal(level0), n1 = sample_normal(level1), n2 = sample_normal(level2), n3 = sample_normal(level3);
    float auxiliary =
        kCoarse ? luminance(texelFetch(albedo, ivec2(gl_FragCoord.xy), 0).rgb) : smoothstep(0.3, 0.9, n1.a);
    result =
        uvec4(pack_vector(project_to_tangent_plane(n0, n1), 2.0 * auxiliary - 1.0),
              pack_vector(project_to_tangent_plane(n1, n2), 0.0), pack_vector(project_to_tangent_plane(n2, n3), 0.0),
              pack_vector(kCoarse ? n3.xyz : project_to_tangent_plane(n3, sample_normal(level4)), 0.0));
}
