#version 450
// The multi-channel structure tensor J (Di Zenzo 1986). Output: (Jxx - Jyy, 2 Jxy). After smoothing, half the angle of
// this vector is the dominant gradient direction.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    vec2 uv_step;
};
layout(binding = 1) uniform sampler2D features;

// Keeps the squared gradients of faint edges from underflowing the half-float target.
const float kGradientScale = 16.0;

vec4 compute_central_difference(vec2 uv_offset) {
    return textureLod(features, get_target_uv() + uv_offset, 0.0) -
           textureLod(features, get_target_uv() - uv_offset, 0.0);
}

void main() {
    vec4 dx = kGradientScale * compute_central_difference(vec2(uv_step.x, 0.0));
    vec4 dy = kGradientScale * compute_central_difference(vec2(0.0, uv_step.y));
    result = vec4(dot(dx, dx) - dot(dy, dy), 2.0 * dot(dx, dy), 0.0, 0.0);
}
