#version 450
// Output rgb is half the ratio of flat (bilaterally filtered) albedo to albedo. Multiplying a lit image by that ratio
// removes its fine texture under any illumination, so it is computed once.
// Output alpha is 0.5 plus the stroke angle in units of pi: horizontal on upward-facing surfaces, and steeper as a wall
// turns to the side.
#include "shaders/common/pass.glsl"

layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D flat_albedo;
layout(binding = 3) uniform sampler2D smoothed_normals;

// Takes the ratio toward 1 near black, where it would be noise.
const float kAlbedoFloor = 0.03;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 premultiplied_normal = textureLod(smoothed_normals, get_target_uv(), 0.0);
    // The floor avoids 0/0 in the sky.
    vec2 normal = premultiplied_normal.xy / max(premultiplied_normal.a, 1e-3);
    result = vec4(0.5 * (texelFetch(flat_albedo, pixel, 0).rgb + kAlbedoFloor) /
                      (texelFetch(albedo, pixel, 0).rgb + kAlbedoFloor),
                  0.5 + 0.25 * (1.0 - abs(normal.y)) + 0.3 * normal.x);
}
