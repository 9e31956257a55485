#version 450
// Cubic interpolation (Catmull & Rom 1974) along one axis. Two separable passes need at most 8 fetches per pixel; a
// single 2D pass would need 16.
#include "shaders/common/pass.glsl"

layout(constant_id = 0) const bool kVertical = false;

layout(binding = 0) uniform Uniforms {
    // source position = target position * scale + offset, in pixels.
    vec2 scale;
    vec2 offset;
};
layout(binding = 1) uniform sampler2D source;

vec3 fetch_clamped(ivec2 texel) {
    return texelFetch(source, clamp(texel, ivec2(0), textureSize(source, 0) - 1), 0).rgb;
}

void main() {
    vec2 position = gl_FragCoord.xy * scale + offset - 0.5;
    ivec2 axis = kVertical ? ivec2(0, 1) : ivec2(1, 0);
    // Floors along the filtered axis, and rounds to nearest along the other.
    ivec2 base = ivec2(floor(position + 0.5 * vec2(axis.yx)));
    vec3 p0 = fetch_clamped(base - axis);
    vec3 p1 = fetch_clamped(base);
    vec3 p2 = fetch_clamped(base + axis);
    vec3 p3 = fetch_clamped(base + 2 * axis);
    float t = fract(kVertical ? position.y : position.x);
    result = vec4(
        p1 + 0.5 * t * (p2 - p0 + t * (2.0 * p0 - 5.0 * p1 + 4.0 * p2 - p3 + t * (3.0 * (p1 - p2) + p3 - p0))), 1.0);
}
