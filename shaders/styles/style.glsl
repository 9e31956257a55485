// The interface of every style. Before including it, define STYLE_PARAMETERS as one float for each parameter in the
// style's table row, in the same order. Define STYLE_USES_RELIEF to bind relief planes in place of the guides.
// Stroke positions depend only on image coordinates and geometry, never on illumination or time, so they are temporally
// coherent.
#include "shaders/common/pass.glsl"
#include "shaders/shared/colour.h"

layout(binding = 0) uniform Uniforms {
    // The rectangle of the whole image in the target, in pixels.
    vec2 image_origin;
    vec2 image_extent;
    // xyz is the unit vector toward the key light: x right, y up, z toward the camera.
    vec4 light_direction;
    STYLE_PARAMETERS
};
// The photorealistic rendering, sRGB-encoded.
layout(binding = 1) uniform sampler2D lit_image;

// Returns this fragment's texture coordinates in the image.
vec2 get_image_uv() {
    return (gl_FragCoord.xy - image_origin) / image_extent;
}

// Returns the colour divided by its luma. The offset takes it toward grey near black, where hue is noise.
vec3 compute_chromaticity(vec3 encoded) {
    return (encoded + 0.1) / (luminance(encoded) + 0.1);
}

#ifndef STYLE_USES_RELIEF
// The outputs of style_guide.frag, style_flatten.frag and generate_noise_tile().
layout(binding = 2) uniform sampler2D guide_plane;
layout(binding = 3) uniform sampler2D flatten_plane;
layout(binding = 4) uniform sampler2D noise_tile;

struct GuideSample {
    // The strength of a colour or normal discontinuity, from 0 to 1.
    float edge_strength;
    // In view space.
    vec3 normal;
    // 1 on surfaces, 0 in the sky.
    float ground_mask;
};

GuideSample sample_guide(vec2 uv) {
    vec4 texel = textureLod(guide_plane, uv, 0.0);
    vec2 normal_xy = texel.gb * 2.0 - 1.0;
    // Quantisation can make normal_xy longer than 1.
    return GuideSample(texel.r, vec3(normal_xy, sqrt(max(1.0 - dot(normal_xy, normal_xy), 0.0))), texel.a);
}

// Returns the lit colour with its fine texture removed.
vec3 sample_flat_colour(vec2 uv) {
    return 2.0 * textureLod(lit_image, uv, 0.0).rgb * textureLod(flatten_plane, uv, 0.0).rgb;
}

// Returns the stroke angle that suits the surface's orientation, from horizontal, in units of pi.
float sample_stroke_angle(vec2 uv) {
    return textureLod(flatten_plane, uv, 0.0).a - 0.5;
}

// Paper coordinates are isotropic, and their unit is the image's height, so the preview and any export agree.
vec2 get_paper_position() {
    return (gl_FragCoord.xy - image_origin) / image_extent.y;
}

vec2 uv_from_paper(vec2 paper_position) {
    return paper_position * image_extent.y / image_extent;
}

// Returns four bands of value noise from -1 to 1. r, g, b and a have 256, 64, 16 and 6 cells per unit of `position`.
vec4 sample_noise(vec2 position) {
    return textureLod(noise_tile, position, 0.0) * 2.0 - 1.0;
}

// Returns the anti-aliased ink coverage of an outline. A larger `amount` (0 to 1) lowers the threshold, which adds
// faint edges and widens strong ones. Outlines fade out as `amount` goes from 0.1 to 0.
float compute_outline_coverage(float edge_strength, float amount) {
    float threshold = 0.75 - 0.62 * amount;
    float half_width = 0.5 * fwidth(edge_strength) + 0.12 * threshold;
    return smoothstep(threshold - half_width, threshold + half_width, edge_strength) * min(amount * 10.0, 1.0);
}

vec3 scale_saturation(vec3 encoded, float factor) {
    return clamp(mix(vec3(luminance(encoded)), encoded, factor), 0.0, 1.0);
}
#endif
