#version 450
// Watercolour, modelled as variation in pigment density (Bousseau, Kaplan, Thollot & Sillion 2006).
#define STYLE_PARAMETERS float wetness, granulation, pencil_opacity, margin_scale;
#include "shaders/styles/style.glsl"

// The number of luma bands, each of which imitates one layer of wash.
const float kBandCount = 5.0;
// Below 2, the density formula cannot make a channel negative.
const float kMaxPigmentDensity = 1.9;
const vec3 kPencilColour = vec3(0.25, 0.22, 0.26);
const vec3 kPaperColour = vec3(0.985, 0.972, 0.94);

void main() {
    vec2 paper_position = get_paper_position();
    vec4 noise = sample_noise(paper_position * 1.1);
    vec2 uv = get_image_uv();
    // Two washes with different noise displacements. They differ at edges, and the difference drives edge darkening.
    vec2 displacement = uv_from_paper(wetness * (0.0035 * noise.gb + 0.0008 * noise.rr));
    vec3 first_wash = sample_flat_colour(uv + displacement);
    vec3 second_wash = sample_flat_colour(uv + wetness * uv_from_paper(0.004 * vec2(noise.b, -noise.g)));
    vec3 colour = 0.5 * (first_wash + second_wash);

    GuideSample guide = sample_guide(uv);
    float luma = luminance(colour) + 1e-3;
    float band_position = luma * kBandCount + 0.3 * wetness * (noise.b + 0.4 * noise.g);
    float band_fraction = fract(band_position);
    float quantised_luma = mix(luma, (floor(band_position) + smoothstep(0.4, 0.6, band_fraction)) / kBandCount,
                               0.2 + 0.2 * guide.ground_mask);
    // Watercolour is transparent: the black level is lifted, and white is the paper. Noise can make quantised_luma
    // negative, where pow() is undefined.
    colour = scale_saturation(compute_chromaticity(colour) * (0.2 + 0.84 * pow(max(quantised_luma, 1e-3), 0.66)), 1.12);

    // The terms are turbulent flow, granulation, edge darkening, and darkening at the boundary of each band.
    float density = 1.0 + wetness * (0.3 * noise.a + 0.16 * noise.b) + granulation * (0.3 * noise.r + 0.1 * noise.g) +
                    2.2 * length(first_wash - second_wash) +
                    (0.08 + 0.17 * guide.ground_mask) * wetness * max(1.0 - abs(band_fraction - 0.38) * 9.0, 0.0);
    colour -= (colour - colour * colour) * (min(density, kMaxPigmentDensity) - 1.0);
    colour =
        mix(colour, kPencilColour, pencil_opacity * smoothstep(0.15, 0.5, guide.edge_strength) * (0.7 + 0.3 * noise.r));

    // Leaves an irregular unpainted margin. Distances are in paper coordinates.
    vec2 border_distance = min(paper_position, image_extent / image_extent.y - paper_position);
    float margin_distance =
        min(border_distance.x, border_distance.y) -
        margin_scale * (0.05 + 0.012 * noise.a + 0.008 * noise.b + 0.004 * noise.g + 0.002 * noise.r);
    colour = mix(vec3(1.0), colour, margin_scale > 0.0 ? smoothstep(0.0, 0.003, margin_distance) : 1.0);
    result = vec4(dither(colour * (kPaperColour + 0.012 * granulation * noise.r)), 1.0);
}
