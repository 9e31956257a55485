#version 450
// Blends two composites (two frames, two orders or two eyes), and applies the colour grade.
#include "shaders/common/pass.glsl"
#include "shaders/shared/shape_uniforms.h"

layout(constant_id = 0) const bool kHasSecondInput = false;
layout(constant_id = 1) const bool kApplyGrade = false;

layout(binding = 0) uniform Uniforms {
    ShapeBlendUniforms uniforms;
};
layout(binding = 1) uniform sampler2D first_image;
layout(binding = 2) uniform sampler2D second_image;

void main() {
    ivec2 texel = min(ivec2(gl_FragCoord.xy) - ivec2(uniforms.viewport_left, 0), textureSize(first_image, 0) - 1);
    vec3 colour = texelFetch(first_image, texel, 0).rgb;
    if (kHasSecondInput) {
        int shifted_x = texel.x - uniforms.second_shift_pixels;
        ivec2 second_texel = ivec2(clamp(shifted_x, 0, textureSize(second_image, 0).x - 1), texel.y);
        // The first image fills the columns that the shifted second image does not cover.
        vec3 second_colour = second_texel.x == shifted_x ? texelFetch(second_image, second_texel, 0).rgb : colour;
        colour = mat3(uniforms.first_matrix) * colour + mat3(uniforms.second_matrix) * second_colour;
    }
    if (kApplyGrade) colour = dither(apply_tone_map(linear_from_srgb(clamp(colour, 0.0, 1.0)), uniforms.grade));
    result = vec4(colour, 1.0);
}
