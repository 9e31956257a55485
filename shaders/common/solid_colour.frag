#version 450
// Fills the scissor rectangles with one colour.
#include "shaders/common/pass.glsl"

layout(binding = 0) uniform Uniforms {
    vec4 colour;
};

void main() {
    result = colour;
}
