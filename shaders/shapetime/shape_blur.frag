#version 450
// One axis of the separable Gaussian blur of the occluder map, which softens contact shadows.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    ivec2 direction;
};
layout(binding = 1) uniform sampler2D source;

const float kSigmaTexels = 2.6;
const int kRadiusTexels = 6;

void main() {
    // w accumulates the weights.
    vec4 sum = vec4(0.0);
    for (int i = -kRadiusTexels; i <= kRadiusTexels; ++i) {
        ivec2 texel = clamp(ivec2(gl_FragCoord.xy) + i * direction, ivec2(0), textureSize(source, 0) - 1);
        sum += exp(-float(i * i) / (2.0 * kSigmaTexels * kSigmaTexels)) * vec4(texelFetch(source, texel, 0).xyz, 1.0);
    }
    result = sum / sum.w;
}
