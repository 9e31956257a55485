// The G-buffer of a shape-time composite: the selected layer's data at each pixel, packed into one RGBA32F texel so
// that reading a neighbour costs one fetch.
#ifndef LUME_SHAPE_GBUFFER_GLSL
#define LUME_SHAPE_GBUFFER_GLSL

#include "shaders/common/pass.glsl"
#include "shaders/shared/shape_uniforms.h"

struct GBufferSample {
    // sRGB-encoded.
    vec3 colour;
    float layer;
    // 1 on the subject, 0 on the background.
    float subject_mask;
    // 1 on the boundary of the subject, where the colour is mixed with the background's; otherwise 0.
    float silhouette_mask;
    // Normalised; see ShapeSelectUniforms.
    float disparity;
};

// The smallest step in normalised disparity between subject and background that counts as an outline.
const float kMinOutlineDisparityStep = 0.1;

// The 24-bit colour is stored as an integer, which a float represents exactly.
vec4 pack_gbuffer(GBufferSample data) {
    return vec4(float(packUnorm4x8(vec4(data.colour, 0.0))), data.layer, data.subject_mask + 2.0 * data.silhouette_mask,
                data.disparity);
}

// Clamps `pixel` to the edge.
GBufferSample fetch_gbuffer(sampler2D gbuffer, ivec2 pixel) {
    vec4 texel = texelFetch(gbuffer, clamp(pixel, ivec2(0), textureSize(gbuffer, 0) - 1), 0);
    return GBufferSample(unpackUnorm4x8(uint(texel.x)).rgb, texel.y, mod(texel.z, 2.0), floor(texel.z / 2.0), texel.w);
}

// Returns 1 between the subjects of two layers, or at a depth step between subject and background; otherwise 0.
float detect_outline(GBufferSample a, GBufferSample b) {
    float depth_edge =
        abs(a.subject_mask - b.subject_mask) * step(kMinOutlineDisparityStep, abs(a.disparity - b.disparity));
    return a.subject_mask * b.subject_mask * float(a.layer != b.layer) + depth_edge;
}

#endif
