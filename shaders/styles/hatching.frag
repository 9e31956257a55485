#version 450
// Cross-hatching with fixed stroke positions, in which tone changes only the stroke width. This gives the nesting
// property of a tonal art map (Praun, Hoppe, Webb & Finkelstein 2001).
#define STYLE_PARAMETERS float strokes_per_height, darkness_scale, outline_amount, paper_tint;
#include "shaders/styles/style.glsl"

// The number of stroke directions in 180 degrees.
const float kDirectionCount = 8.0;
const vec3 kPaperColour = vec3(0.965, 0.94, 0.88);
const vec3 kInkColour = vec3(0.13, 0.1, 0.09);

// Returns the anti-aliased ink coverage of parallel strokes. `phase` is in periods; `duty_cycle` is the inked fraction.
float compute_stroke_coverage(vec2 paper_position, vec2 stroke_normal, float phase, float duty_cycle) {
    // Both lengths are in half periods.
    float centre_distance = abs(fract(dot(paper_position, stroke_normal) * strokes_per_height + phase) - 0.5) * 2.0;
    float pixel_width = 2.0 * strokes_per_height / image_extent.y;
    float coverage =
        clamp((duty_cycle - centre_distance) / pixel_width + 0.5, 0.0, 1.0) * min(2.0 * duty_cycle / pixel_width, 1.0);
    // Near the Nyquist limit the strokes fade to their mean coverage, which prevents aliasing.
    return mix(coverage, duty_cycle, smoothstep(0.7, 1.1, pixel_width));
}

void main() {
    vec2 paper_position = get_paper_position();
    vec4 noise = sample_noise(paper_position * 1.3);
    GuideSample guide = sample_guide(get_image_uv());
    vec3 lit = sample_flat_colour(get_image_uv());
    float luma = luminance(lit);
    float darkness = darkness_scale * clamp(1.08 - 1.1 * sqrt(luma), 0.0, 1.0) * mix(0.55, 1.0, guide.ground_mask) *
                     (1.0 + 0.15 * noise.g);

    // The angle is quantised, which gives patches of parallel strokes. A continuous angle would make the strokes swirl
    // with every small change in the normals. Strokes in the sky are horizontal.
    float angle_over_pi = step(0.5, guide.ground_mask) * sample_stroke_angle(get_image_uv());
    float angle = (floor(angle_over_pi * kDirectionCount + 0.5) / kDirectionCount + 0.01) * 3.14159265;
    vec2 stroke_normal = vec2(sin(angle), cos(angle));
    // The second set, for dark tones, is rotated by 70 degrees.
    vec2 cross_normal =
        vec2(stroke_normal.x * 0.34 + stroke_normal.y * 0.94, stroke_normal.y * 0.34 - stroke_normal.x * 0.94);
    float phase = 0.22 * noise.b + 0.07 * noise.g;
    float paper_coverage =
        (1.0 - compute_stroke_coverage(paper_position, stroke_normal, phase, clamp(0.8 * darkness - 0.04, 0.0, 0.6))) *
        (1.0 - compute_stroke_coverage(paper_position, cross_normal, -phase, clamp(1.1 * darkness - 0.52, 0.0, 0.7))) *
        (1.0 - compute_outline_coverage(guide.edge_strength, outline_amount));

    vec3 paper = (kPaperColour + 0.012 * noise.r) * mix(vec3(1.0), min(compute_chromaticity(lit), 1.15), paper_tint);
    result = vec4(dither(mix(kInkColour, paper, paper_coverage)), 1.0);
}
