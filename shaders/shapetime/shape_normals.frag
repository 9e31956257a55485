#version 450
// Estimates normals from the G-buffer's disparity, by a weighted least-squares plane fit to the samples of the same
// surface in a golden-angle disc (Vogel 1979).
#include "shaders/shapetime/shape_gbuffer.glsl"

layout(binding = 0) uniform Uniforms {
    ShapeNormalsUniforms uniforms;
};
layout(binding = 1) uniform sampler2D gbuffer;

const int kSampleCount = 24;
const float kGoldenAngleRadians = 2.39996;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    GBufferSample centre = fetch_gbuffer(gbuffer, pixel);
    // The background is farther away, so its depth is noisier and needs a larger radius.
    float radius = uniforms.radius_pixels * mix(2.2, 1.2, centre.subject_mask);
    // The normal equations for (slope x, slope y, intercept). The initial diagonal holds the centre sample and a ridge
    // term on the slopes, which keeps the matrix invertible if every other sample is rejected.
    mat3 gram_matrix = mat3(0.5, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 1.0);
    vec3 right_hand_side = vec3(0.0);
    for (int i = 0; i < kSampleCount; ++i) {
        float angle = kGoldenAngleRadians * float(i);
        vec2 offset = round(radius * sqrt((float(i) + 0.5) / float(kSampleCount)) * vec2(cos(angle), sin(angle)));
        GBufferSample neighbour = fetch_gbuffer(gbuffer, pixel + ivec2(offset));
        float height = (neighbour.disparity - centre.disparity) * uniforms.height_scale;
        // Rejects samples beyond an outline or a depth discontinuity.
        float weight = (1.0 - detect_outline(centre, neighbour)) * (1.0 - smoothstep(3.0, 6.0, abs(height) / radius));
        gram_matrix += weight * outerProduct(vec3(offset, 1.0), vec3(offset, 1.0));
        right_hand_side += weight * height * vec3(offset, 1.0);
    }
    vec2 slope = (inverse(gram_matrix) * right_hand_side).xy;
    // Pixel y points down, and view-space y points up.
    vec3 normal = normalize(vec3(-slope.x, slope.y, 1.0));
    result = vec4(mix(normal, 0.5 + 0.5 * normal, uniforms.encode_as_colour), 1.0);
}
