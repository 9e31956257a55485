// The part of the shape-time image model that the analysis and the shaders share.
#ifndef LUME_SHARED_SHAPE_MODEL_H
#define LUME_SHARED_SHAPE_MODEL_H

#include "shaders/shared/prelude.h"

LUME_SHARED_BEGIN

// Multiplies an sRGB-encoded colour by `gain`, which converts it to the exposure that all layers share. A gain below 1
// fades out toward white, because a clipped highlight's true value is unknown and it must stay white.
LUME_FN vec3 apply_exposure_gain(vec3 encoded, vec3 gain) {
    return min(encoded * mix(gain, max(gain, 1.0F), smoothstep(0.8F, 1.0F, encoded)), 1.0F);
}

LUME_SHARED_END

#endif
