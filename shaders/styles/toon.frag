#version 450
// Cel shading: flat colour with soft luminance quantisation, and outlines (after Winnemoeller, Olsen & Gooch 2006).
#define STYLE_PARAMETERS float band_count, outline_amount, saturation;
#include "shaders/styles/style.glsl"

const vec3 kShadowTint = vec3(0.88, 0.96, 1.16);
const vec3 kHighlightTint = vec3(1.03, 1.01, 0.95);
const vec3 kOutlineColour = vec3(0.04, 0.03, 0.07);

void main() {
    vec2 uv = get_image_uv();
    GuideSample guide = sample_guide(uv);
    // Averaging two taps keeps noise from making the band boundaries ragged.
    vec2 tap_offset = uv_from_paper(vec2(0.0012));
    vec3 lit = 0.5 * (sample_flat_colour(uv + tap_offset) + sample_flat_colour(uv - tap_offset));
    // Lifts the ground's midtones, because cel animation is brighter than photography.
    float luma = mix(luminance(lit), sqrt(luminance(lit)), 0.45 * guide.ground_mask) + 1e-3;
    float band_position = luma * band_count;
    // A soft step keeps a surface from popping between bands as the illumination changes.
    float quantised_luma = (floor(band_position) + smoothstep(0.4, 0.6, fract(band_position))) / band_count;
    vec3 colour = scale_saturation(
        compute_chromaticity(lit) * (0.06 + mix(luma, quantised_luma, mix(0.15, 0.8, guide.ground_mask))), saturation);
    colour *= mix(kShadowTint, kHighlightTint, mix(0.7, smoothstep(0.2, 0.65, luma), guide.ground_mask));
    float outline = compute_outline_coverage(guide.edge_strength, outline_amount);
    result = vec4(dither(mix(colour, 0.12 * colour + kOutlineColour, outline)), 1.0);
}
