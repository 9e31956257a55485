// Colour-space conversions.
#ifndef LUME_SHARED_COLOUR_H
#define LUME_SHARED_COLOUR_H

#include "shaders/shared/prelude.h"

LUME_SHARED_BEGIN

// The sRGB transfer function and its inverse (IEC 61966-2-1). 1 is reference white on both sides.
LUME_FN float linear_from_srgb(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : pow((encoded + 0.055F) / 1.055F, 2.4F);
}

LUME_FN float srgb_from_linear(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * pow(linear, 1.0F / 2.4F) - 0.055F;
}

LUME_FN vec3 linear_from_srgb(vec3 encoded) {
    return vec3(linear_from_srgb(encoded.r), linear_from_srgb(encoded.g), linear_from_srgb(encoded.b));
}

LUME_FN vec3 srgb_from_linear(vec3 linear) {
    return vec3(srgb_from_linear(linear.r), srgb_from_linear(linear.g), srgb_from_linear(linear.b));
}

// Applies the ITU-R BT.709 weights. This gives relative luminance for linear input, and luma for encoded input.
LUME_FN float luminance(vec3 rgb) {
    return dot(rgb, vec3(0.2126F, 0.7152F, 0.0722F));
}

LUME_SHARED_END

#endif
