#version 450
// Adds the fine detail that estimated normals lack, derived from the albedo (the day's mean image). Upward-facing
// surfaces receive more skylight (Sunkavalli et al. 2007, section 6.4), and dark regions are usually recessed.
// Input and output normals are premultiplied by ground coverage in alpha.
#include "shaders/common/pass.glsl"
#include "shaders/shared/colour.h"

layout(binding = 0) uniform Uniforms {
    vec2 uv_step;
    float detail_weight;
};
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D normals;

const float kDisplayGamma = 2.2;
// Keeps the logarithm from amplifying noise in dark regions.
const float kLumaFloor = 0.12;

// Returns the approximate log of linear luminance at `offset`, in units of uv_step.
float sample_log_luminance(vec2 offset) {
    return kDisplayGamma * log(luminance(textureLod(albedo, get_target_uv() + offset * uv_step, 0.0).rgb) + kLumaFloor);
}

void main() {
    vec4 premultiplied_normal = texelFetch(normals, ivec2(gl_FragCoord.xy), 0);
    vec2 slope = vec2(sample_log_luminance(vec2(-1, 0)) - sample_log_luminance(vec2(1, 0)),
                      sample_log_luminance(vec2(0, 1)) - sample_log_luminance(vec2(0, -1)));
    vec2 perturbation = 0.16 * slope + vec2(0.0, 0.4 * (sample_log_luminance(vec2(0)) + 1.0));
    // In the sky the normal and alpha are zero. The two epsilons keep the division and normalize() finite there.
    vec3 normal =
        premultiplied_normal.xyz / max(premultiplied_normal.a, 1e-3) + vec3(detail_weight * perturbation, 1e-3);
    result = vec4(normalize(normal), 1.0) * premultiplied_normal.a;
}
