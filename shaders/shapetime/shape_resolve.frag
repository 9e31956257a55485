#version 450
// Converts the G-buffer to the final composite: anti-aliases the seams between layers with a 3x3 binomial kernel, and
// adds outlines and contact shadows.
#include "shaders/shapetime/shape_gbuffer.glsl"

layout(constant_id = 0) const bool kOutline = false;
layout(constant_id = 1) const bool kShadow = false;

layout(binding = 0) uniform Uniforms {
    ShapeResolveUniforms uniforms;
};
layout(binding = 1) uniform sampler2D gbuffer;
// The blurred output of shape_occluders.frag.
layout(binding = 2) uniform sampler2D occluder_map;

// The background already contains the subject's real shadows, and may be far behind it.
const float kBackgroundShadowWeight = 0.3;
// The step in normalised disparity at which a contact shadow has half its strength.
const float kHalfShadowDisparity = 0.04;
const float kMaxShadowDarkening = 0.75;
// An outline is opaque where this many of its 16 taps detect one.
const float kOpaqueOutlineTapCount = 7.0;

// Unsharp masking of the depth buffer (Luft, Colditz & Deussen 2006): returns 0 to 1 as `receiver` lies farther behind
// the local mean of the subject. It is limited to the vicinity of outlines, because a layer's own concavities are
// already shaded in its image.
float compute_contact_shadow(GBufferSample receiver, vec3 occluders) {
    // The floor avoids 0/0 where the subject's coverage is zero.
    float depth_behind = occluders.x / max(occluders.y, 1e-3) - receiver.disparity;
    float weight = mix(kBackgroundShadowWeight, 1.0, receiver.subject_mask);
    return weight * min(2.0 * occluders.y, 1.0) * max(depth_behind, 0.0) / (abs(depth_behind) + kHalfShadowDisparity) *
           min(9.0 * occluders.z, 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    GBufferSample centre = fetch_gbuffer(gbuffer, pixel);
    // A seam is blended with the neighbouring pixels' colours. Sampling their layers at this pixel would return
    // background, and produce a halo.
    vec3 colour = centre.colour;
    // A silhouette pixel over another layer's subject is contaminated with background, and is replaced by the mean of
    // the interior subject pixels around it. w is the weight sum; the small initial weight keeps it above zero.
    vec4 interior_sum = vec4(centre.colour, 1.0) * 1e-3;
    float borders_other_subject = 0.0;
    float outline_tap_count = 0.0;
    vec2 occluder_uv = gl_FragCoord.xy / uniforms.occluder_texel_pixels / vec2(textureSize(occluder_map, 0));
    vec3 occluders = kShadow ? textureLod(occluder_map, occluder_uv, 0.0).xyz : vec3(0.0);
    float shadow = 0.25 * compute_contact_shadow(centre, occluders);
    const ivec2 kNeighbourOffsets[8] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (int i = 0; i < 8; ++i) {
        GBufferSample neighbour = fetch_gbuffer(gbuffer, pixel + kNeighbourOffsets[i]);
        float weight = i < 4 ? 0.125 : 0.0625;
        float seam_mask = float(neighbour.layer != centre.layer);
        colour += weight * seam_mask * (1.0 - neighbour.silhouette_mask * centre.subject_mask) *
                  (neighbour.colour - centre.colour);
        interior_sum +=
            weight * neighbour.subject_mask * (1.0 - neighbour.silhouette_mask) * vec4(neighbour.colour, 1.0);
        borders_other_subject =
            max(borders_other_subject, seam_mask * neighbour.subject_mask * (1.0 - neighbour.silhouette_mask));
        shadow += weight * compute_contact_shadow(neighbour, occluders);
        if (kOutline) {
            vec2 outer_offset = normalize(vec2(kNeighbourOffsets[i])) * uniforms.outline_radius_pixels;
            outline_tap_count += detect_outline(centre, neighbour);
            outline_tap_count += detect_outline(centre, fetch_gbuffer(gbuffer, pixel + ivec2(round(outer_offset))));
        }
    }
    colour = mix(colour, interior_sum.rgb / interior_sum.w, centre.silhouette_mask * borders_other_subject);
    if (kShadow) colour *= 1.0 - kMaxShadowDarkening * uniforms.shadow_strength * shadow;
    if (kOutline) {
        float coverage = min(outline_tap_count / kOpaqueOutlineTapCount, 1.0);
        colour = mix(colour, uniforms.outline_colour.rgb, uniforms.outline_colour.a * coverage);
    }
    result = vec4(colour, 1.0);
}
