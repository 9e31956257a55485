#version 450
// Adds the stored residual (footage minus model) to the relit image, scaled by the ratio of the relit image to the
// as-shot reconstruction. All textures are sRGB-encoded; a residual is stored as 128 + difference / 2, in 8-bit codes.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Parameters {
    // The setting detail.amount.
    float amount;
    // Interpolation weight of next_residual.
    float next_weight;
};
layout(binding = 1) uniform sampler2D relit_texture;
layout(binding = 2) uniform sampler2D as_shot_texture;
layout(binding = 3) uniform sampler2D previous_residual;
layout(binding = 4) uniform sampler2D next_residual;

// Added to both sides of the ratio, so that noise in dark pixels is not amplified.
const float kRatioBias = 0.04;
const float kMaxRatio = 2.0;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 relit = texelFetch(relit_texture, pixel, 0);
    vec3 encoded =
        mix(texelFetch(previous_residual, pixel, 0).rgb, texelFetch(next_residual, pixel, 0).rgb, next_weight);
    vec3 ratio = min((relit.rgb + kRatioBias) / (texelFetch(as_shot_texture, pixel, 0).rgb + kRatioBias), kMaxRatio);
    result = vec4(relit.rgb + amount * ratio * 2.0 * (encoded - 128.0 / 255.0), relit.a);
}
