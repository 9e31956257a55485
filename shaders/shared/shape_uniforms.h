// The constants and std140 uniform blocks of the shape-time passes.
#ifndef LUME_SHARED_SHAPE_UNIFORMS_H
#define LUME_SHARED_SHAPE_UNIFORMS_H

#include "shaders/shared/tone_map.h"

LUME_SHARED_BEGIN

LUME_CONST int kMaxLayerCount = 64;

// The value of ShapeMethod that selects layers by time. The shader needs to distinguish no other.
LUME_CONST int kMethodTime = 2;

// The values of ShapeSelectUniforms::output_mode.
LUME_CONST int kOutputColour = 0;
LUME_CONST int kOutputLayerIndex = 1;
LUME_CONST int kOutputDepth = 2;

// Returns the sRGB-encoded false colour of a layer. Consecutive hues are a golden angle apart, so they contrast.
LUME_FN vec3 get_layer_colour(int layer) {
    return 0.6F + 0.35F * cos(2.4F * float(layer) + vec3(0.0F, 2.1F, 4.2F));
}

// Flags in the two lowest bits of a disparity texel.
LUME_CONST uint kUnknownDepthFlag = 1U;
LUME_CONST uint kSilhouetteFlag = 2U;

// Shaders use normalised disparity: 0 is the far end of the scene, and 1 unit is the subject's extent in depth.
struct ShapeSelectUniforms {
    // rgb is the exposure gain; w is 1 for a visible layer, otherwise 0.
    vec4 gain_and_visibility[kMaxLayerCount];
    // rgb is the tint, which multiplies luma; w is the depth offset in normalised disparity.
    vec4 tint_and_offset[kMaxLayerCount];
    // normalised disparity = code * disparity_scale + disparity_bias.
    float disparity_scale;
    float disparity_bias;
    // The normalised disparity of the near end of the scene.
    float max_disparity;
    // 1 for front order, -1 for back order.
    float order_sign;
    float tint_strength;
    // The transparency that each layer before last_visible_layer adds.
    float fade_per_layer;
    int last_visible_layer;
    // A value of ShapeMethod.
    int method;
    int output_mode;
    // 0 if the layer assignment does not apply to this method and arrangement.
    int use_labels;
};

struct ShapeResolveUniforms {
    // sRGB-encoded; alpha is the opacity.
    vec4 outline_colour;
    float outline_radius_pixels;
    float shadow_strength;
    // The width of one texel of the occluder map, in grid pixels.
    float occluder_texel_pixels;
};

struct ShapeNormalsUniforms {
    // The base radius of the plane fit.
    float radius_pixels;
    // Height toward the camera, in grid pixels, per unit of normalised disparity.
    float height_scale;
    // 1 to map the components to [0, 1], otherwise 0.
    float encode_as_colour;
};

// The output is first_matrix * first + second_matrix * second, on sRGB-encoded values. Only the upper 3x3 is used.
struct ShapeBlendUniforms {
    mat4 first_matrix;
    mat4 second_matrix;
    ColourGrade grade;
    // The target column of the inputs' left edge.
    int viewport_left;
    // Translates the second input to the right.
    int second_shift_pixels;
};

LUME_SHARED_END

#endif
