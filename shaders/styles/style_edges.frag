#version 450
// Flow-based difference of Gaussians (Kang, Lee & Chui 2007), gradient pass: filters across each edge, and responds
// only on its darker side, as a pen line does. Output: r = edge strength, gb = edge tangent mapped to [0, 1].
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    vec2 uv_step;
};
layout(binding = 1) uniform sampler2D features;
layout(binding = 2) uniform sampler2D structure_tensor;

vec4 sum_symmetric_taps(vec2 uv_offset) {
    return textureLod(features, get_target_uv() + uv_offset, 0.0) +
           textureLod(features, get_target_uv() - uv_offset, 0.0);
}

void main() {
    vec2 tensor = textureLod(structure_tensor, get_target_uv(), 0.0).xy;
    // The epsilon avoids atan(0, 0), which is undefined, in uniform regions.
    float angle = 0.5 * atan(tensor.y, tensor.x + 1e-7);
    vec2 gradient = vec2(cos(angle), sin(angle));
    // Surround minus centre, for each feature.
    vec4 response = 0.3 * sum_symmetric_taps(1.6 * gradient * uv_step) +
                    0.2 * sum_symmetric_taps(2.8 * gradient * uv_step) -
                    0.5 * sum_symmetric_taps(0.45 * gradient * uv_step);
    vec4 rectified = max(response, 0.0) * vec4(1.0, 1.0, 1.0, 0.6);
    // The features can respond on opposite sides of one edge. A negative luma response suppresses the others there.
    float strength = length(rectified) + min(response.x, 0.0);
    result = vec4(4.0 * strength, 0.5 + 0.5 * vec2(-gradient.y, gradient.x), 1.0);
}
