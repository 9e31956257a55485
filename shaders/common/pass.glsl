// The interface of every full-screen pass: one colour output, and the push constants of gpu::PassConstants.
#ifndef LUME_PASS_GLSL
#define LUME_PASS_GLSL

layout(location = 0) out vec4 result;

layout(push_constant) uniform PassConstants {
    // In pixels.
    vec2 target_size;
    // 1/255 for an 8-bit target, otherwise 0.
    float quantisation_step;
};

// Returns this fragment's centre in normalised coordinates: (0, 0) is the target's top left, (1, 1) its bottom right.
vec2 get_target_uv() {
    return gl_FragCoord.xy / target_size;
}

// Adds interleaved gradient noise (Jimenez 2014). Its range is just under one quantisation step, so a value that is
// exactly representable in the target stays unchanged.
vec3 dither(vec3 encoded) {
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    return encoded + (noise - 0.5) * 0.95 * quantisation_step;
}

#endif
