#version 450
// The four features in which edges are detected: r = luma, g = green-red opponent colour, b = a projection of the
// normal, a = sky coverage.
#include "shaders/common/pass.glsl"
#include "shaders/shared/colour.h"

layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D normals;

void main() {
    vec3 colour = texelFetch(albedo, ivec2(gl_FragCoord.xy), 0).rgb;
    vec4 normal = texelFetch(normals, ivec2(gl_FragCoord.xy), 0);
    // The square root raises contrast in dark regions, so that they get edges too. The offset bounds its slope at
    // black.
    result = vec4(sqrt(luminance(colour) + 0.03) - 0.1, 0.5 + 0.5 * (colour.g - colour.r),
                  0.5 - 0.26 * normal.x + 0.14 * normal.y, 0.5 * (1.0 - normal.a));
}
