// Tone mapping: converts linear light to sRGB-encoded display values.
#ifndef LUME_SHARED_TONE_MAP_H
#define LUME_SHARED_TONE_MAP_H

#include "shaders/shared/colour.h"

LUME_SHARED_BEGIN

// In std140 layout. Setting every field to 1 gives plain sRGB encoding.
struct ColourGrade {
    // Multiplies linear light.
    float gain;
    float contrast;
    float saturation;
    // Linear values above this are compressed toward 1. At 1 they clip, as in a camera.
    float knee;
};

// The identity below `knee`; above it, a shoulder with continuous slope that approaches 1 asymptotically.
LUME_FN vec3 compress_highlights(vec3 linear, float knee) {
    // The floor avoids 0 * infinity when knee is 1.
    float headroom = max(1.0F - knee, 1e-4F);
    vec3 excess = max(linear - knee, 0.0F);
    return min(linear, knee) + headroom * excess * inversesqrt(headroom * headroom + excess * excess);
}

// Approximates srgb_from_linear on [0, 1] to within 2e-5 by a polynomial in the fourth root, because pow() is slow on
// software devices.
LUME_FN vec3 encode_srgb_fast(vec3 linear) {
    vec3 r = sqrt(sqrt(linear));
    vec3 curve =
        -0.061699F + r * (0.1653359F + r * (1.2439883F + r * (-0.5589503F + r * (0.2752712F - 0.063957F * r))));
    return mix(curve, 12.92F * linear, lessThanEqual(linear, vec3(0.0031308F)));
}

// Applies saturation, gain, highlight compression, sRGB encoding and contrast, in that order.
LUME_FN vec3 apply_tone_map(vec3 linear, LUME_IN(ColourGrade) grade) {
    // Saturation above 1 can make a channel negative, which has no fourth root.
    vec3 exposed = max(mix(vec3(luminance(linear)), linear, grade.saturation), 0.0F) * grade.gain;
    vec3 encoded = encode_srgb_fast(min(compress_highlights(exposed, grade.knee), 1.0F));
    // Contrast blends toward smoothstep, which leaves black and white fixed.
    return mix(encoded, encoded * encoded * (3.0F - 2.0F * encoded), grade.contrast - 1.0F);
}

LUME_SHARED_END

#endif
