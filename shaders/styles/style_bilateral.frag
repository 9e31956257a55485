#version 450
// One axis of a five-tap bilateral filter (Tomasi & Manduchi 1998), which removes noise and texture and preserves
// edges. The range kernel is 1 / (1 + (distance / scale)^2)^2.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    // In pixels.
    ivec2 tap_stride;
    // 1 / scale^2, where scale is the colour distance that counts as an edge.
    float range_precision;
};
layout(binding = 1) uniform sampler2D source;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 centre = texelFetch(source, pixel, 0);
    vec4 sum = centre;
    float weight_sum = 1.0;
    // The scale grows with brightness, so edges are judged by relative contrast. The offset keeps it above 0 at black.
    float local_precision = range_precision * 0.5 / ((centre.g + 0.2) * (centre.g + 0.2));
    for (int i = 0; i < 4; ++i) {
        int tap_index = i < 2 ? i - 2 : i - 1;
        vec4 tap = texelFetch(source, clamp(pixel + tap_index * tap_stride, ivec2(0), ivec2(target_size) - 1), 0);
        float falloff = 1.0 + local_precision * dot(tap - centre, tap - centre);
        sum += tap / (falloff * falloff);
        weight_sum += 1.0 / (falloff * falloff);
    }
    result = sum / weight_sum;
}
