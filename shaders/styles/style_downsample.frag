#version 450
// Computes the next level of a pyramid from five bilinear taps. Normals must be premultiplied by ground coverage;
// otherwise the sky would bleed into them and leave a halo along the skyline.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    vec2 uv_step;
};
layout(binding = 1) uniform sampler2D source;

void main() {
    vec2 uv = get_target_uv();
    vec2 mirrored_step = vec2(uv_step.x, -uv_step.y);
    result = 0.2 * (textureLod(source, uv, 0.0) + textureLod(source, uv + uv_step, 0.0) +
                    textureLod(source, uv - uv_step, 0.0) + textureLod(source, uv + mirrored_step, 0.0) +
                    textureLod(source, uv - mirrored_step, 0.0));
}
