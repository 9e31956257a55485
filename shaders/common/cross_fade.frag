#version 450
// Linearly interpolates two images of the target's size.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    float second_weight;
};
layout(binding = 1) uniform sampler2D first_image;
layout(binding = 2) uniform sampler2D second_image;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    result = mix(texelFetch(first_image, pixel, 0), texelFetch(second_image, pixel, 0), second_weight);
}
