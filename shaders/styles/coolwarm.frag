#version 450
// Cool-to-warm shading (Gooch, Gooch, Shirley & Cohen 1998): conveys surface orientation mainly by hue, not luminance.
#define STYLE_PARAMETERS float colour_weight, outline_amount;
#include "shaders/styles/style.glsl"

const vec3 kCoolColour = vec3(0.1, 0.24, 0.56);
const vec3 kMiddleColour = vec3(0.74, 0.45, 0.55);
const vec3 kWarmColour = vec3(1.0, 0.82, 0.48);
const vec3 kBrightSkyColour = vec3(0.86, 0.91, 0.97);

void main() {
    GuideSample guide = sample_guide(get_image_uv());
    vec3 lit = sample_flat_colour(get_image_uv());
    float luma = luminance(lit);
    // Pseudo-normals are approximate, so the recorded luma also contributes to the position on the ramp.
    float warmth = 0.42 * dot(guide.normal, light_direction.xyz * vec3(1.0, 1.0, 0.3)) + 1.05 * luma - 0.02;
    vec3 ramp = mix(mix(kCoolColour, kMiddleColour, smoothstep(0.15, 0.62, warmth)), kWarmColour,
                    smoothstep(0.5, 0.95, warmth));
    vec3 ground = mix(ramp * (0.74 + 0.42 * luma), lit, 0.6 * colour_weight);
    vec3 sky = mix(mix(kCoolColour, kBrightSkyColour, luma * luma * 0.6 + luma * 0.5), lit, 0.6 * colour_weight);
    float outline = compute_outline_coverage(guide.edge_strength, outline_amount);
    result = vec4(dither(mix(mix(sky, ground, guide.ground_mask), 0.35 * kCoolColour, 0.85 * outline)), 1.0);
}
