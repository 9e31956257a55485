#version 450
// Reconstructs a frame from its factors (shaders/shared/timelapse_model.h), then tone-maps and dithers it.
#include "shaders/timelapse/timelapse_surface.glsl"

// The grid is smaller than the scene, so each texel has two sets of sunlit intervals.
layout(constant_id = 0) const bool kDownsampled = false;
layout(constant_id = 1) const bool kHasSky = false;
layout(constant_id = 2) const bool kHasGround = false;
// The time varies per pixel, and the lighting comes from lighting_table.
layout(constant_id = 3) const bool kSliced = false;
// Enables gloss, painted shadows and the visibility view.
layout(constant_id = 4) const bool kEdited = false;

layout(binding = 0) uniform Parameters {
    TimelapseUniforms uniforms;
};
layout(binding = 5) uniform usampler2D secondary_shadow_texture;
layout(binding = 6) uniform sampler2DArray sky_texture;
layout(binding = 7) uniform sampler2D lighting_table;

// Returns the row of lighting_table for this pixel's slice time.
LightingUniforms fetch_slice_lighting(float painted_time) {
    vec2 offset = get_target_uv() - 0.5;
    vec3 times = vec3(dot(offset, uniforms.slices.linear_gradient) + 0.5, length(offset * uniforms.slices.radial_scale),
                      painted_time);
    float time = clamp(dot(times, uniforms.slices.weights_and_count.xyz), 0.0, 1.0);
    float slice_count = uniforms.slices.weights_and_count.w;
    if (slice_count > 0.0) time = min(floor(time * slice_count), slice_count - 1.0) / (slice_count - 1.0);
    int row = int(time * float(textureSize(lighting_table, 0).y - 1) + 0.5);
#define COLUMN(i) texelFetch(lighting_table, ivec2(i, row), 0)
    vec4 terms[kTermCount] = {COLUMN(2), COLUMN(3), COLUMN(4), COLUMN(5), COLUMN(6), COLUMN(7), COLUMN(8), COLUMN(9)};
    Illumination light = Illumination(COLUMN(0), COLUMN(1), terms, COLUMN(10), COLUMN(11), COLUMN(12));
    return LightingUniforms(light, COLUMN(13), COLUMN(14));
}

// Returns the sun visibility before edits. For the secondary intervals and their weight, see downsample_shadows.
float fetch_recorded_visibility(float time_steps) {
    uvec4 primary = texelFetch(shadow_texture, ivec2(gl_FragCoord.xy), 0);
    float visibility = compute_sun_visibility(primary, time_steps, uniforms.shadow_blur_steps);
    if (!kDownsampled) return visibility;
    uvec4 secondary = texelFetch(secondary_shadow_texture, ivec2(gl_FragCoord.xy), 0);
    float secondary_weight = float(secondary.w >> 16 & 15U) / 15.0;
    secondary.w &= 0xFFF0FFFFU;
    return mix(visibility, compute_sun_visibility(secondary, time_steps, uniforms.shadow_blur_steps), secondary_weight);
}

// Returns the linear colour of the sky image at the fractional array index `layer`.
vec3 sample_sky(float layer) {
    vec2 uv = get_target_uv() / vec2(1.0, uniforms.sky_height_fraction);
    vec3 srgb = textureLod(sky_texture, vec3(uv, kSliced ? floor(layer) : 0.0), 0.0).rgb;
    if (kSliced) srgb = mix(srgb, textureLod(sky_texture, vec3(uv, ceil(layer)), 0.0).rgb, fract(layer));
    return linear_from_srgb(srgb);
}

void main() {
    EditMasks masks;
    SurfaceFactors surface = fetch_surface(masks);
    LightingUniforms lighting = uniforms.lighting;
    if (kSliced) lighting = fetch_slice_lighting(masks.slice_time);

    float recorded_visibility = fetch_recorded_visibility(lighting.exposure_and_shadow_step.w);
    float visibility = mix(1.0, recorded_visibility, uniforms.shadow_strength);
    float hour_angle = lighting.light.sun_position.x;
    float shading = compute_sun_shading(sample_lobe(hour_angle, surface.shift), surface.tilt, lighting.light);
    vec3 highlight = vec3(0.0);
    if (kEdited) {
        visibility = apply_visibility_masks(visibility, masks);
        // The sun terms were fitted only to this pixel's sunlit frames, and are unconstrained in the others.
        float sun_term_scale = 1.0 - masks.force_lit * (1.0 - recorded_visibility);
        surface.low_term_weights.w *= sun_term_scale;
        surface.high_term_weights.xy *= sun_term_scale;

        float gloss_amount = uniforms.gloss.amount * max(masks.gloss, uniforms.min_gloss_mask);
        vec2 lobes =
            compute_glossy_shading(shading, hour_angle - surface.shift, surface.tilt - uniforms.sun_declination_radians,
                                   gloss_amount, uniforms.gloss);
        // The specular colour is mostly white, but retains some of the surface texture.
        vec3 specular = 0.5 * surface.sunlight + 0.7 * uniforms.specular_white.rgb * sqrt(luminance(surface.sunlight));
        shading = lobes.x;
        highlight = visibility * lobes.y * specular * lighting.light.sun.rgb;
    }

    vec3 sky = kHasSky ? sample_sky(lighting.sky_gain_and_layer.w) * lighting.sky_gain_and_layer.rgb : vec3(0.0);
    vec3 radiance =
        kHasGround ? compute_pixel_radiance(surface, lighting.light, shading, visibility, sky) + highlight : sky;
    result = vec4(dither(apply_tone_map(radiance * lighting.exposure_and_shadow_step.rgb, uniforms.grade)), 1.0);
    if (kEdited) result.rgb = mix(result.rgb, vec3(visibility), uniforms.show_visibility);
}
