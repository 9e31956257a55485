#version 450
// Pen and ink: outlines on paper, an ink wash in the shadows, and solid fill in the darkest regions.
#define STYLE_PARAMETERS float outline_amount, wash_strength, fill_amount, paper_tint;
#include "shaders/styles/style.glsl"

const vec3 kPaperColour = vec3(0.975, 0.96, 0.925);
const vec3 kWashColour = vec3(0.2, 0.27, 0.37);
const vec3 kInkColour = vec3(0.06, 0.06, 0.09);

void main() {
    vec4 noise = sample_noise(get_paper_position() * 1.7);
    vec2 uv = get_image_uv() + uv_from_paper(noise.gb * 0.0006);
    GuideSample guide = sample_guide(uv);
    vec3 lit = sample_flat_colour(uv);
    float luma = luminance(lit);

    // On the ground, the wash is a faint continuous ramp plus two soft thresholds. The sky has only a ramp.
    float noisy_luma = luma + 0.012 * noise.g + 0.012 * noise.b;
    float ground_density = 0.3 * (1.0 - smoothstep(0.2, 0.8, luma)) +
                           0.35 * (1.0 - smoothstep(0.36, 0.48, noisy_luma)) +
                           0.35 * (1.0 - smoothstep(0.17, 0.25, noisy_luma));
    float wash_density = mix(0.4 * (1.0 - smoothstep(0.1, 0.75, luma)), ground_density, guide.ground_mask);
    vec3 paper = (kPaperColour + 0.012 * noise.r) * mix(vec3(1.0), min(compute_chromaticity(lit), 1.15), paper_tint);
    vec3 washed_paper =
        paper * mix(vec3(1.0), kWashColour, wash_strength * wash_density * (1.0 + 0.08 * noise.b + 0.1 * noise.r));
    // The epsilon avoids division by zero when fill_amount is 0.
    float fill_coverage = 1.0 - smoothstep(0.7, 1.3, luma / (0.3 * fill_amount + 1e-4));
    // Noise on the edge strength varies the line width, as pen pressure does.
    float ink_coverage = max(compute_outline_coverage(guide.edge_strength * (1.0 + 0.15 * noise.g), outline_amount),
                             fill_coverage * min(10.0 * fill_amount, 1.0));
    result = vec4(dither(mix(washed_paper, kInkColour, ink_coverage)), 1.0);
}
