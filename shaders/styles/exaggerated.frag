#version 450
// Exaggerated shading (Rusinkiewicz, Burns & DeCarlo 2006), composited as in Sunkavalli et al. 2007, section 6.4.
#define STYLE_USES_RELIEF
#define STYLE_PARAMETERS                                                                                       \
    float contrast, scale_count, scale_balance, noise_suppression, colour_weight, follow_sun, azimuth_degrees, \
        elevation_degrees;
#include "shaders/styles/style.glsl"

// The outputs of style_relief.frag, which defines the packing.
layout(binding = 2) uniform usampler2D fine_relief;
layout(binding = 3) uniform usampler2D coarse_relief;

// The colours of the shading-only rendering.
const vec3 kDarkClayColour = vec3(0.08, 0.09, 0.12);
const vec3 kLightClayColour = vec3(1.0, 0.98, 0.94);
const vec3 kBackdropTopColour = vec3(0.86, 0.88, 0.9);
const vec3 kBackdropBottomColour = vec3(0.98, 0.975, 0.96);

// Returns the dot product of `light` with the vector packed in `word`.
float shade_scale(uint word, vec3 light) {
    vec3 signed_root = unpackSnorm4x8(word).xyz;
    return dot(signed_root * abs(signed_root), light);
}

vec4 shade_scales(uvec4 words, vec3 light) {
    return vec4(shade_scale(words.x, light), shade_scale(words.y, light), shade_scale(words.z, light),
                shade_scale(words.w, light));
}

float unpack_auxiliary(uvec4 words) {
    return 0.5 + 0.5 * unpackSnorm4x8(words.x).a;
}

// Amplifies and clamps four shading terms, after shrinking those below `noise_level`. The epsilon avoids 0/0.
vec4 exaggerate_terms(vec4 terms, vec4 noise_level) {
    return clamp(contrast * terms * abs(terms) / (abs(terms) + noise_level + 1e-6), -1.0, 1.0);
}

void main() {
    // In a draft, the relief planes can differ in size from the image.
    ivec2 texel = ivec2(get_image_uv() * vec2(textureSize(fine_relief, 0)));
    float azimuth = radians(azimuth_degrees), elevation = radians(elevation_degrees);
    vec3 light = mix(vec3(sin(azimuth) * cos(elevation), cos(azimuth) * cos(elevation), sin(elevation)),
                     light_direction.xyz, follow_sun);
    uvec4 fine_words = texelFetch(fine_relief, texel, 0);
    vec4 fine = shade_scales(fine_words, light);
    uvec4 coarse_words = texelFetch(coarse_relief, texel, 0);
    vec4 coarse = shade_scales(coarse_words, light);

    // Scales above scale_count are added, unamplified, to the base shading in coarse.w.
    vec4 fine_mask = step(vec4(1, 2, 3, 4), vec4(scale_count));
    vec4 coarse_mask = step(vec4(5, 6, 7, 0), vec4(scale_count));
    float base = coarse.w + dot(fine, 1.0 - fine_mask) + dot(coarse, 1.0 - coarse_mask);
    vec4 fine_weights = fine_mask * exp2(0.5 * scale_balance * vec4(0, 1, 2, 3));
    vec4 coarse_weights = coarse_mask * exp2(0.5 * scale_balance * vec4(4, 5, 6, scale_count));
    // Finer scales contain more noise.
    vec4 coarse_terms = vec4(exaggerate_terms(coarse, noise_suppression * vec4(0.05, 0.04, 0.04, 0.0)).xyz, base - 0.5);
    vec4 fine_terms = exaggerate_terms(fine, noise_suppression * vec4(0.16, 0.08, 0.06, 0.05));
    float weighted_sum = dot(fine_weights, fine_terms) + dot(coarse_weights, coarse_terms);
    // The mean of eight terms has a small range, so it is scaled up and then soft-clipped to (-1, 1).
    float detail = 2.2 * weighted_sum / dot(fine_weights + coarse_weights, vec4(1.0));
    detail *= inversesqrt(1.0 + detail * detail);

    // The recorded illumination, shadows included, is lit luma over albedo luma. The offset bounds it near black.
    vec3 lit = texelFetch(lit_image, ivec2(gl_FragCoord.xy - image_origin), 0).rgb;
    float luma = luminance(lit);
    float illumination = smoothstep(0.3, 1.1, (luma + 0.06) / (unpack_auxiliary(coarse_words) + 0.06));
    float shading = clamp((0.6 + 0.46 * detail + 0.2 * base) * mix(0.5, 1.0, illumination), 0.0, 1.0);
    vec3 clay = mix(kDarkClayColour, kLightClayColour, shading * (1.25 - 0.25 * shading));
    vec3 backdrop = mix(kBackdropTopColour, kBackdropBottomColour, min(1.6 * get_image_uv().y, 1.0));
    // The square root compresses the lit image's range, so that the relief is visible both in sunlight and in shadow.
    vec3 coloured = compute_chromaticity(lit) * sqrt(luma) * (0.84 + 0.7 * detail - 0.12 * detail * detail);
    float ground_mask = unpack_auxiliary(fine_words);
    result = vec4(
        dither(mix(mix(backdrop, clay, ground_mask), mix(lit, coloured, ground_mask * ground_mask), colour_weight)),
        1.0);
}
