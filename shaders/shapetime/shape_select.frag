#version 450
// Selects a layer for each pixel and writes the G-buffer. It implements Freeman & Zhang 2002, equation 1, and the two
// baselines of their figure 1: multiple exposure and layer-by-time.
#include "shaders/shapetime/shape_gbuffer.glsl"
#include "shaders/shared/shape_model.h"

layout(constant_id = 0) const bool kMultipleExposure = false;

layout(binding = 0) uniform Uniforms {
    ShapeSelectUniforms uniforms;
};
// Alpha is 1 on the subject. Lower values rank the layer as a source of background; the lowest is preferred.
layout(binding = 1) uniform sampler2DArray layer_colours;
// The two lowest bits are kUnknownDepthFlag and kSilhouetteFlag.
layout(binding = 2) uniform usampler2DArray layer_disparities;
// The solved layer assignment.
layout(binding = 3) uniform usampler2D labels;

// Priority tiers. They are far enough apart that no disparity, layer index or alpha moves a layer to another tier.
const float kUnknownDepthPriority = -1000.0;
const float kBackgroundPriority = -2000.0;
const float kHiddenPriority = -1e9;

vec4 fetch_colour(int layer) {
    return texelFetch(layer_colours, ivec3(gl_FragCoord.xy, layer), 0);
}

uint fetch_disparity_code(int layer) {
    return texelFetch(layer_disparities, ivec3(gl_FragCoord.xy, layer), 0).x;
}

bool is_visible(int layer) {
    return uniforms.gain_and_visibility[layer].w > 0.0;
}

// Returns normalised disparity. The layer's depth offset applies to its subject only.
float decode_disparity(uint code, int layer, float subject_mask) {
    return float(code) * uniforms.disparity_scale + uniforms.disparity_bias +
           subject_mask * uniforms.tint_and_offset[layer].w;
}

// In decreasing priority: subject with measured depth, subject with unknown depth, background.
float compute_priority(int layer) {
    float alpha = fetch_colour(layer).a;
    uint code = fetch_disparity_code(layer);
    float depth_priority = (code & kUnknownDepthFlag) != 0U ? kUnknownDepthPriority
                                                            : uniforms.order_sign * decode_disparity(code, layer, 1.0);
    float subject_priority = uniforms.method == kMethodTime ? uniforms.order_sign * float(layer) : depth_priority;
    return alpha < 1.0 ? kBackgroundPriority - alpha : subject_priority;
}

// Returns the assigned layer if the assignment is valid here, otherwise the visible layer of highest priority.
int select_layer() {
    int best_layer = int(texelFetch(labels, ivec2(gl_FragCoord.xy), 0).x);
    bool is_label_valid = uniforms.use_labels != 0 && is_visible(best_layer);
    float best_priority = kHiddenPriority;
    // A valid label skips the search through the loop's bounds, since software devices execute both sides of a branch.
    for (int layer = is_label_valid ? kMaxLayerCount : 0; layer <= uniforms.last_visible_layer; ++layer) {
        float priority = is_visible(layer) ? compute_priority(layer) : kHiddenPriority;
        best_layer = priority > best_priority ? layer : best_layer;
        best_priority = max(best_priority, priority);
    }
    return best_layer;
}

// Matches the layer's exposure, and tints its subject. The black level is lifted so that dark areas take the tint too.
vec3 apply_gain_and_tint(vec4 texel, int layer) {
    vec3 colour = apply_exposure_gain(texel.rgb, uniforms.gain_and_visibility[layer].rgb);
    return mix(colour, (0.08 + 0.92 * luminance(colour)) * uniforms.tint_and_offset[layer].rgb,
               uniforms.tint_strength * floor(texel.a));
}

// Returns the mean of the visible layers, computed in linear light.
vec3 average_layers() {
    vec4 sum = vec4(0.0);
    for (int layer = 0; layer <= uniforms.last_visible_layer; ++layer) {
        sum += uniforms.gain_and_visibility[layer].w *
               vec4(linear_from_srgb(apply_gain_and_tint(fetch_colour(layer), layer)), 1.0);
    }
    return srgb_from_linear(sum.rgb / sum.w);
}

void main() {
    int layer = select_layer();
    vec4 texel = fetch_colour(layer);
    float subject_mask = floor(texel.a);
    uint code = fetch_disparity_code(layer);
    float disparity = decode_disparity(code, layer, subject_mask);

    // The subjects of earlier layers are blended toward the last visible layer.
    int last_layer = uniforms.last_visible_layer;
    float transparency = subject_mask * uniforms.fade_per_layer * float(last_layer - layer);
    vec3 colour =
        mix(apply_gain_and_tint(texel, layer), apply_gain_and_tint(fetch_colour(last_layer), last_layer), transparency);
    if (kMultipleExposure) colour = average_layers();
    if (uniforms.output_mode == kOutputLayerIndex) colour = get_layer_colour(layer) * mix(0.25, 1.0, subject_mask);
    if (uniforms.output_mode == kOutputDepth) colour = vec3(disparity / uniforms.max_disparity);
    result = pack_gbuffer(
        GBufferSample(colour, float(layer), subject_mask, float((code & kSilhouetteFlag) != 0U), disparity));
}
