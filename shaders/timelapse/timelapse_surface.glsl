// Fetches the per-pixel factors, packed as SurfaceTexel and OrientationTexel (engine/render/timelapse/downsampling.h).
// The factor textures have the size of the render target.
#include "shaders/common/pass.glsl"
#include "shaders/shared/timelapse_uniforms.h"

layout(binding = 1) uniform usampler2D surface_texture;
layout(binding = 2) uniform usampler2D orientation_texture;
layout(binding = 3) uniform usampler2D shadow_texture;
// Texel i holds lobe samples i and i + 1, so that interpolation needs one fetch.
layout(binding = 4) uniform sampler2D lobe_texture;

// The painted masks of one pixel, each in [0, 1].
struct EditMasks {
    float force_lit;
    float force_shadow;
    float gloss;
    float slice_time;
};

SurfaceFactors fetch_surface(out EditMasks masks) {
    uvec4 surface_words = texelFetch(surface_texture, ivec2(gl_FragCoord.xy), 0);
    uvec2 orientation_words = texelFetch(orientation_texture, ivec2(gl_FragCoord.xy), 0).xy;
    vec4 skylight = unpackUnorm4x8(surface_words.x);
    vec2 orientation = unpackUnorm2x16(orientation_words.x);
    vec4 mask_texel = unpackUnorm4x8(orientation_words.y);
    masks = EditMasks(mask_texel.x, mask_texel.y, mask_texel.z, mask_texel.w);
    return SurfaceFactors(decode_light(skylight.rgb), decode_light(unpackUnorm4x8(surface_words.y).rgb),
                          decode_angle(orientation.x), decode_angle(orientation.y), skylight.a,
                          decode_term_weights(unpackUnorm4x8(surface_words.z)),
                          decode_term_weights(unpackUnorm4x8(surface_words.w)));
}

float apply_visibility_masks(float visibility, EditMasks masks) {
    return visibility * (1.0 - masks.force_lit - masks.force_shadow) + masks.force_lit;
}

// Linearly interpolates the lobe B at hour_angle - shift, in radians.
float sample_lobe(float hour_angle, float shift) {
    float position = compute_lobe_coordinate(hour_angle, shift) * float(kLobeTexelCount);
    vec2 samples = texelFetch(lobe_texture, ivec2(min(int(position), kLobeTexelCount - 1), 0), 0).xy;
    return mix(samples.x, samples.y, fract(position));
}
