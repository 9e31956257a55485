#version 450
// Integrates the reference day into an early-weighted and a late-weighted image.
// rgb: their sum, sRGB-encoded, which approximates the albedo because it has no time-varying shadows.
// a: their contrast, which indicates the direction in which the surface faces; 0.5 is neutral, and more is later.
#include "shaders/timelapse/timelapse_surface.glsl"

layout(binding = 0) uniform Parameters {
    AlbedoUniforms uniforms;
};

// Added to the denominator of the contrast, so that noise in dark pixels does not become geometry.
const float kContrastBias = 0.02;
// Linear grey level of sky pixels.
const float kSkyAlbedo = 0.7;
const float kHighlightKnee = 0.5;

// Returns the luminance of the unshadowed sunlight in `segment`, for a sunlight image of 1.
float compute_sun_luminance(SurfaceFactors surface, DaySegment segment) {
    Illumination light = uniforms.early;
    light.sun = segment.sun_luminances.xxxx;
    light.terms[kSkyTermCount] = segment.sun_luminances.yyyy;
    light.terms[kSkyTermCount + 1] = segment.sun_luminances.zzzz;
    light.terms[kSkyTermCount + 2] = segment.sun_luminances.wwww;
    surface.sunlight = vec3(1.0);
    return compute_reflected_sunlight(
               surface, light, compute_sun_shading(sample_lobe(segment.hour_angle, surface.shift), surface.tilt, light))
        .x;
}

// Returns the ambient light plus the integrated `sun_luminance`, in the colours of the sun and the sunlight image.
vec3 compute_integrated_colour(SurfaceFactors surface, Illumination light, float sun_luminance) {
    return compute_ambient_light(surface, light) + sun_luminance * surface.sunlight * light.sun.rgb;
}

void main() {
    EditMasks masks;
    SurfaceFactors surface = fetch_surface(masks);
    uvec4 intervals = texelFetch(shadow_texture, ivec2(gl_FragCoord.xy), 0);
    // x: early; y: late.
    vec2 sun_integrals = vec2(0.0);
    for (int i = 0; i < kDaySegmentCount; ++i) {
        DaySegment segment = uniforms.segments[i];
        // Shadow edges are blurred across neighbouring segments, which prevents banding.
        float visibility = apply_visibility_masks(
            compute_sun_visibility(intervals, segment.shadow_step, uniforms.shadow_blur_steps), masks);
        sun_integrals +=
            visibility * compute_sun_luminance(surface, segment) * vec2(1.0 - segment.late_weight, segment.late_weight);
    }
    vec3 early = compute_integrated_colour(surface, uniforms.early, sun_integrals.x);
    vec3 late = compute_integrated_colour(surface, uniforms.late, sun_integrals.y);
    float contrast = luminance(late - early) / (luminance(late + early) + kContrastBias);
    vec3 albedo = early + late + kSkyAlbedo * surface.sky_mask;
    result = vec4(srgb_from_linear(compress_highlights(albedo, kHighlightKnee)), 0.5 + 0.5 * contrast);
}
