// Uniform blocks of the time-lapse shaders. All have std140 layout; colours are linear, in rgb.
#ifndef LUME_SHARED_TIMELAPSE_UNIFORMS_H
#define LUME_SHARED_TIMELAPSE_UNIFORMS_H

#include "shaders/shared/timelapse_gloss.h"
#include "shaders/shared/timelapse_model.h"
#include "shaders/shared/tone_map.h"

LUME_SHARED_BEGIN

// Width of the lobe texture.
LUME_CONST int kLobeTexelCount = 128;

// All time-dependent inputs. With time slices, each row of the lighting table is one of these, at one vec4 per texel.
struct LightingUniforms {
    Illumination light;
    // rgb: gain of the sky image; w: fractional layer index in the sky texture array.
    vec4 sky_gain_and_layer;
    // rgb: camera exposure; w: time within the shadow span, in steps.
    vec4 exposure_and_shadow_step;
};

// Maps a pixel to its slice time, from 0 (earliest) to 1 (latest).
struct SliceUniforms {
    // Linear slices: gradient of the slice time with respect to normalised image coordinates.
    vec2 linear_gradient;
    // Radial slices: scales an offset from the image centre so that the circle through the corners has radius 1.
    vec2 radial_scale;
    // xyz: weights of the linear, radial and painted slice times; w: slice count, or 0 for continuous time.
    vec4 weights_and_count;
};

// For timelapse.frag.
struct TimelapseUniforms {
    LightingUniforms lighting;
    ColourGrade grade;
    GlossUniforms gloss;
    SliceUniforms slices;
    // The white point of the sunlight image, divided by the square root of its luminance.
    vec4 specular_white;
    // 0 removes cast shadows; 1 keeps them as recorded.
    float shadow_strength;
    // Added to the duration of every shadow edge.
    float shadow_blur_steps;
    // Lower bound of the gloss mask: 1 applies gloss everywhere, 0 only where it is painted.
    float min_gloss_mask;
    float sun_declination_radians;
    // Fraction of the scene's height, from the top, that the sky images cover.
    float sky_height_fraction;
    // 1 outputs the sun visibility instead of the colour.
    float show_visibility;
};

// Values of FactorUniforms::factor.
LUME_CONST int kFactorShift = 0;
LUME_CONST int kFactorNormals = 1;
LUME_CONST int kFactorSkylight = 2;
LUME_CONST int kFactorSunlight = 3;

// For timelapse_factor.frag.
struct FactorUniforms {
    // Display gains of the skylight and sunlight images.
    vec4 skylight_gain;
    vec4 sunlight_gain;
    float latitude_radians;
    // The shift that is shown in a neutral colour, in radians.
    float centre_hour_angle;
    int factor;
};

// Number of equal segments in which timelapse_albedo.frag integrates a day.
LUME_CONST int kDaySegmentCount = 10;

struct DaySegment {
    // x: luminance of the sun colour G; yzw: luminances of the three sun terms.
    vec4 sun_luminances;
    // The segment's midpoint, as an hour angle in radians and as a time within the shadow span.
    float hour_angle;
    float shadow_step;
    // Weight in the late image; the weight in the early image is 1 - late_weight.
    float late_weight;
    float padding;
};

// For timelapse_albedo.frag.
struct AlbedoUniforms {
    // Weighted mean illumination of the early and the late image, with the sun colour normalised to luminance 1.
    Illumination early;
    Illumination late;
    DaySegment segments[kDaySegmentCount];
    // Added to the duration of every shadow edge.
    float shadow_blur_steps;
};

// For timelapse_normals.frag.
struct NormalsUniforms {
    mat4 view_from_world;
    float latitude_radians;
    // 1 if the sun moves to the right in the image, -1 if it moves to the left.
    float sun_motion_sign;
    // 1 selects the scene's measured normals, 0 selects pseudo-normals.
    float measured_weight;
};

LUME_SHARED_END

#endif
