// The specular edit of the sunlight basis curve (Sunkavalli et al. 2007, section 6.4).
#ifndef LUME_SHARED_TIMELAPSE_GLOSS_H
#define LUME_SHARED_TIMELAPSE_GLOSS_H

#include "shaders/shared/timelapse_model.h"

LUME_SHARED_BEGIN

// std140 layout.
struct GlossUniforms {
    // Strength of the highlight; 0 disables it.
    float amount;
    // 1 / width^2, where width is the highlight's angular width in radians.
    float sharpness;
    // Hour angle of the highlight relative to the surface's shift.
    float offset_radians;
    // 1 if tilts are measured. 0 for pseudo-normals, whose tilts could keep a surface from ever facing the sun.
    float tilt_weight;
};

// Replaces part of the `diffuse` shading with a narrow specular lobe of strength `amount`. `hour_angle_offset` is the
// sun's hour angle minus the shift, and `tilt_offset` is the tilt minus the sun's declination, both in radians.
// Returns (diffuse, specular) separately, because the highlight has the sun's colour more than the surface's.
LUME_FN vec2 compute_glossy_shading(float diffuse, float hour_angle_offset, float tilt_offset, float amount,
                                    LUME_IN(GlossUniforms) gloss) {
    float angle = (fract((hour_angle_offset - gloss.offset_radians) / (2.0F * kPi) + 0.5F) - 0.5F) * 2.0F * kPi;
    float falloff = 1.0F + 0.5F * gloss.sharpness * (angle * angle + gloss.tilt_weight * tilt_offset * tilt_offset);
    return vec2(diffuse / (1.0F + 0.25F * amount), amount * min(diffuse * 4.0F, 1.0F) / (falloff * falloff));
}

LUME_SHARED_END

#endif
