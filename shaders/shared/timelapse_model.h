// The factored time-lapse model (Sunkavalli et al. 2007, equation 4), in linear RGB:
//
//   F = Wsky (Hsky + sky terms) + S Wsun (G shading + sun terms) + glow terms + sky mask * sky image
//
// Wsky and Wsun are the skylight and sunlight images, Hsky is the skylight basis curve and S is the sun visibility.
//
// Departures from the paper:
// - Its shifted sunlight basis curve is split into a colour G, which is not shifted, and a scalar lobe B, which is.
// - Shifts are hour angles, not frame offsets, so that several days share one shift map.
// - The extra terms (sky, sun and glow) are additional basis curves, which the paper leaves to future work.
#ifndef LUME_SHARED_TIMELAPSE_MODEL_H
#define LUME_SHARED_TIMELAPSE_MODEL_H

#include "shaders/shared/prelude.h"

LUME_SHARED_BEGIN

LUME_CONST float kPi = 3.14159265F;

// Each extra term is a per-pixel scalar weight times a per-frame colour. They are indexed in the order sky, sun, glow.
LUME_CONST int kSkyTermCount = 3;
LUME_CONST int kSunTermCount = 3;
LUME_CONST int kGlowTermCount = 2;
LUME_CONST int kTermCount = kSkyTermCount + kSunTermCount + kGlowTermCount;
// Sun terms are scaled by min(shading * kSunTermFadeRate, 1).
LUME_CONST float kSunTermFadeRate = 4.0F;

// A shadow edge is a transition between shadow and sun, coded in 16 bits. The top 12 bits are its time, in steps from
// the start of its shadow span; the bottom 4 are its softness code.
LUME_CONST int kShadowEdgeCount = 8;
LUME_CONST float kShadowStepsPerSpan = 4095.0F;

// The decoded time-independent factors of one pixel.
struct SurfaceFactors {
    // Wsky and Wsun, in linear RGB.
    vec3 skylight;
    vec3 sunlight;
    // Hour angle of the surface normal, in radians. The shading peaks when the sun reaches it.
    float shift;
    // Declination of the surface normal, in radians.
    float tilt;
    // Fraction of the pixel that is sky.
    float sky_mask;
    // Weights of extra terms 0 to 3, and 4 to 7.
    vec4 low_term_weights;
    vec4 high_term_weights;
};

// The basis curves at one time, with the relighting gains applied. std140 layout; colours are linear, in rgb.
struct Illumination {
    // Hsky and G.
    vec4 sky;
    vec4 sun;
    vec4 terms[kTermCount];
    // The glow terms are stored without gain, because compute_ambient_light splits them between these two.
    vec4 glow_gain;
    vec4 sky_gain;
    // x: hour angle in radians; y: cos(declination); z: sin(declination).
    vec4 sun_position;
};

// The decode functions take texels normalised to [0, 1].

// Wsky and Wsun are stored as square roots, which makes the quantisation roughly perceptually uniform.
LUME_FN vec3 decode_light(vec3 texel) {
    return texel * texel;
}

// Returns radians in [-pi, pi].
LUME_FN float decode_angle(float texel) {
    return (texel - 0.5F) * 2.0F * kPi;
}

// Term weights are heavy-tailed, so they are companded: the quantisation is finest around zero, which is code 128.
LUME_FN vec4 decode_term_weights(vec4 texel) {
    vec4 companded = (texel * 255.0F - 128.0F) / 127.0F;
    return companded * (0.125F + 0.875F * abs(companded));
}

// Returns the duration, in steps, of four shadow edges with softness codes in [0, 15].
LUME_FN vec4 decode_edge_width(vec4 softness) {
    return 1.0F + 0.25F * softness * softness * softness;
}

// Returns the completed fraction of four shadow edges at `time_steps`, each widened by `blur_steps`.
// An edge time of 0 means before the span, and kShadowStepsPerSpan means never; both are moved far outside the span.
LUME_FN vec4 compute_edge_progress(uvec4 edges, float time_steps, float blur_steps) {
    vec4 width_steps = decode_edge_width(vec4(edges & 15U)) + blur_steps;
    vec4 edge_steps = vec4(edges >> 4U);
    edge_steps += (edge_steps - clamp(edge_steps, 1.0F, kShadowStepsPerSpan - 1.0F)) * 1e6F;
    return smoothstep(-0.5F, 0.5F, (time_steps - edge_steps) / width_steps);
}

// Returns the shadow function S: 0 in shadow, 1 in sun. Each word of `intervals` is one sunlit interval, with its
// start edge in the low 16 bits and its end edge in the high 16 bits.
LUME_FN float compute_sun_visibility(uvec4 intervals, float time_steps, float blur_steps) {
    vec4 inside = compute_edge_progress(intervals & 65535U, time_steps, blur_steps) -
                  compute_edge_progress(intervals >> 16U, time_steps, blur_steps);
    return clamp(dot(inside, vec4(1.0F)), 0.0F, 1.0F);
}

// Returns the coordinate in [0, 1) at which to sample the lobe B, a periodic table of hour_angle - shift in [-pi, pi).
LUME_FN float compute_lobe_coordinate(float hour_angle, float shift) {
    return fract((hour_angle - shift) / (2.0F * kPi) + 0.5F);
}

// Lambert's continued fraction for tan: within 0.01% up to 86 degrees, at a tenth of tan's cost on a software device.
LUME_FN float approximate_tan(float radians) {
    float square = radians * radians;
    return radians * (945.0F - 105.0F * square + square * square) /
           (945.0F - 420.0F * square + 15.0F * square * square);
}

// Returns max(B cos(declination) + tan(tilt) sin(declination), 0), where `lobe` is the sample of B.
// With a cosine lobe this is Lambert's law divided by cos(tilt), a factor that Wsun includes.
// Single-day scenes store a declination of 0, so their shading is the lobe alone, as in the paper.
LUME_FN float compute_sun_shading(float lobe, float tilt, LUME_IN(Illumination) light) {
    return max(lobe * light.sun_position.y + approximate_tan(tilt) * light.sun_position.z, 0.0F);
}

// Returns Wsky (Hsky + sky terms).
LUME_FN vec3 compute_reflected_skylight(LUME_IN(SurfaceFactors) surface, LUME_IN(Illumination) light) {
    vec4 w = surface.low_term_weights;
    return surface.skylight *
           max(vec3(light.sky + w.x * light.terms[0] + w.y * light.terms[1] + w.z * light.terms[2]), 0.0F);
}

// Returns Wsun (G shading + sun terms), without shadows. The sun terms fade out with `shading`, so that a surface
// facing away from the sun receives none.
LUME_FN vec3 compute_reflected_sunlight(LUME_IN(SurfaceFactors) surface, LUME_IN(Illumination) light, float shading) {
    vec4 extra = surface.low_term_weights.w * light.terms[3] + surface.high_term_weights.x * light.terms[4] +
                 surface.high_term_weights.y * light.terms[5];
    return surface.sunlight * max(vec3(light.sun * shading + extra * min(shading * kSunTermFadeRate, 1.0F)), 0.0F);
}

// Returns everything except direct sunlight: reflected skylight, plus glow, which is light that the surface does not
// reflect (lamps and haze).
//
// The sky terms also fit the lamps, and in daytime negative glow cancels that. So negative glow is scaled by sky_gain,
// up to the amount that reduces the skylight to half of Wsky Hsky. Any excess must be a correction of the sunlight. It
// is scaled by glow_gain, since it would otherwise leave black regions when the sun is turned off.
LUME_FN vec3 compute_ambient_light(LUME_IN(SurfaceFactors) surface, LUME_IN(Illumination) light) {
    vec3 sky = compute_reflected_skylight(surface, light);
    vec3 glow = vec3(surface.high_term_weights.z * light.terms[6] + surface.high_term_weights.w * light.terms[7]);
    vec3 max_correction = max(sky - 0.5F * surface.skylight * vec3(light.sky), 0.0F);
    vec3 sky_correction = clamp(-glow, vec3(0.0F), max_correction * (1.0F / (vec3(light.sky_gain) + 1e-6F)));
    return max(sky + (glow + sky_correction) * vec3(light.glow_gain) - sky_correction * vec3(light.sky_gain), 0.0F);
}

// Returns F. `sky_colour` is the linear sample of the sky image. The factors of a skyline pixel are premultiplied by
// its ground coverage, so the sky is added without blending.
LUME_FN vec3 compute_pixel_radiance(LUME_IN(SurfaceFactors) surface, LUME_IN(Illumination) light, float shading,
                                    float visibility, vec3 sky_colour) {
    return compute_ambient_light(surface, light) + visibility * compute_reflected_sunlight(surface, light, shading) +
           surface.sky_mask * sky_colour;
}

// Converts equatorial coordinates, of the sun or of a normal (shift and tilt), to an (east, north, up) unit vector.
// All angles are in radians.
LUME_FN vec3 enu_from_equatorial(float hour_angle, float declination, float latitude) {
    float meridian = cos(declination) * cos(hour_angle);
    float polar = sin(declination);
    return vec3(-cos(declination) * sin(hour_angle), polar * cos(latitude) - meridian * sin(latitude),
                meridian * cos(latitude) + polar * sin(latitude));
}

LUME_SHARED_END

#endif
