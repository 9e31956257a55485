#include "engine/render/timelapse/reference_day.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/render/timelapse/lighting.h"

namespace lume::render {
namespace {

using shared::kDaySegmentCount;
using SegmentLights = std::array<scene::FrameLight, shared::kDaySegmentCount>;

/// Returns the index of the shadow span with the largest sum of sun luminance.
int find_sunniest_span(const scene::TimelapseScene& scene) {
    const auto sum_sun_luminance = [&](const scene::ShadowSpan& span) {
        float sum = 0;
        for (int i = span.first_frame; i <= span.last_frame; ++i) sum += shared::luminance(scene.frames[i].sun);
        return sum;
    };
    return static_cast<int>(std::ranges::max_element(scene.shadow_spans, {}, sum_sun_luminance) -
                            scene.shadow_spans.begin());
}

/// Returns the mean light of each segment of `range`, scaled so that the segments have roughly equal luminance on a
/// white surface, and their sum has kTotalLuminanceFraction of the luminance of the brightest unscaled segment.
SegmentLights compute_segment_lights(const scene::TimelapseScene& scene, FrameRange range,
                                     const WhitePoints& white_points) {
    constexpr int kSamplesPerSegment = 8;
    constexpr float kNominalShading = 0.6F;
    constexpr float kTotalLuminanceFraction = 0.8F;
    // Segments darker than this fraction of the brightest get less weight, because twilight is mostly noise.
    constexpr float kTwilightLuminanceFraction = 0.3F;

    SegmentLights sums{};
    std::array<float, shared::kDaySegmentCount> luminances{};
    for (int i = 0; i < shared::kDaySegmentCount; ++i) {
        for (int k = 0; k < kSamplesPerSegment; ++k) {
            const double frame = range.interpolate((i + (k + 0.5) / kSamplesPerSegment) / shared::kDaySegmentCount);
            accumulate_light(sums[i], scene::interpolate_frame_light(scene, frame), 1);
        }
        luminances[i] = shared::luminance(white_points.skylight * sums[i].sky +
                                          kNominalShading * white_points.sunlight * sums[i].sun);
    }
    const float max_luminance = std::ranges::max(luminances);
    const float bias = kTwilightLuminanceFraction * max_luminance + 1e-6F;
    float total_weight = 1e-6F;
    for (const float luminance : luminances) total_weight += luminance / (luminance + bias);
    const float gain = kTotalLuminanceFraction * max_luminance / kSamplesPerSegment / total_weight;
    SegmentLights lights{};
    for (int i = 0; i < shared::kDaySegmentCount; ++i)
        accumulate_light(lights[i], sums[i], gain / (luminances[i] + bias));
    return lights;
}

shared::AlbedoUniforms make_albedo_uniforms(const scene::TimelapseScene& scene, FrameRange range,
                                            const WhitePoints& white_points) {
    const auto frames_per_segment = static_cast<float>(range.last - range.first) / shared::kDaySegmentCount;
    const float steps_per_frame = scene::compute_shadow_time(scene, range.first).steps_per_frame;
    shared::AlbedoUniforms uniforms{.shadow_blur_steps = 2 * frames_per_segment * steps_per_frame};
    scene::FrameLight early{.sun_position = scene.frames[range.first].sun_position};
    scene::FrameLight late = early;
    for (int i = 0; const scene::FrameLight& light : compute_segment_lights(scene, range, white_points)) {
        const float day_fraction = (static_cast<float>(i) + 0.5F) / shared::kDaySegmentCount;
        const double frame = range.interpolate(day_fraction);
        const auto get_term_luminance = [&](int k) {
            return shared::luminance(light.term_colours[shared::kSkyTermCount + k]);
        };
        uniforms.segments[i++] = {.sun_luminances = {shared::luminance(light.sun), get_term_luminance(0),
                                                     get_term_luminance(1), get_term_luminance(2)},
                                  .hour_angle = scene::interpolate_frame_light(scene, frame).sun_position.hour_angle,
                                  .shadow_step = scene::compute_shadow_time(scene, frame).step,
                                  .late_weight = day_fraction};
        accumulate_light(early, light, 1 - day_fraction);
        accumulate_light(late, light, day_fraction);
    }
    for (scene::FrameLight* light : {&early, &late}) light->sun /= shared::luminance(light->sun) + 1e-9F;
    uniforms.early = scene::make_illumination(early);
    uniforms.late = scene::make_illumination(late);
    return uniforms;
}

}  // namespace

glm::mat3 estimate_view_from_world(const scene::TimelapseScene& scene) {
    constexpr std::size_t kMaxSampleCount = 4093;
    // The bias toward south keeps the direction defined when there are no ground pixels.
    glm::vec3 normal_sum(0, -1e-3F, 0);
    const std::size_t pixel_count = scene.size().area();
    for (std::size_t i = 0; i < pixel_count; i += pixel_count / kMaxSampleCount + 1) {
        if (scene.skylight[i].a > 0) continue;
        const glm::vec2 texel = glm::vec2(scene.orientation[i]) / 65535.0F;
        normal_sum +=
            math::to_enu_vector({shared::decode_angle(texel.x), shared::decode_angle(texel.y)}, scene.latitude_degrees);
    }
    const glm::vec3 toward_camera = glm::normalize(glm::vec3(normal_sum.x, normal_sum.y, 0));
    const glm::vec3 up(0, 0, 1);
    return glm::transpose(glm::mat3(glm::cross(up, toward_camera), up, toward_camera));
}

ReferenceDay build_reference_day(const scene::TimelapseScene& scene, const WhitePoints& white_points) {
    constexpr float kMinHourAngleRadius = 0.1F;
    const int span_index = find_sunniest_span(scene);
    const FrameRange range = find_sunlit_range(scene, span_index);
    const glm::mat3 rotation = estimate_view_from_world(scene);
    const auto compute_sun_view_x = [&](int frame) {
        return (rotation * math::to_enu_vector(scene.frames[frame].sun_position, scene.latitude_degrees)).x;
    };
    const bool sun_moves_right = compute_sun_view_x(range.last) > compute_sun_view_x(range.first);
    return {.span_index = span_index,
            .centre_hour_angle = scene::interpolate_frame_light(scene, range.interpolate(0.5)).sun_position.hour_angle,
            .hour_angle_radius = std::max(scene.radians_per_frame * static_cast<float>(range.last - range.first) / 2,
                                          kMinHourAngleRadius),
            .albedo_uniforms = make_albedo_uniforms(scene, range, white_points),
            .normals_uniforms = {.view_from_world = rotation,
                                 .latitude_radians = glm::radians(scene.latitude_degrees),
                                 .sun_motion_sign = sun_moves_right ? 1.0F : -1.0F,
                                 .measured_weight = scene.has_measured_normals ? 1.0F : 0}};
}

glm::vec3 compute_view_sun_direction(const ReferenceDay& day, math::EquatorialDirection sun, float latitude_degrees) {
    const shared::NormalsUniforms& normals = day.normals_uniforms;
    const glm::vec3 direction = glm::mat3(normals.view_from_world) * math::to_enu_vector(sun, latitude_degrees);
    if (normals.measured_weight > 0) return direction;

    // Pseudo-normals are relative to the centre of the day, so x follows the hour angle from there. y is kept
    // positive, because light from below makes convex shapes look concave.
    constexpr float kMaxHourAngleRadius = 1.2F;
    constexpr float kHorizontalGain = 2.5F;
    constexpr float kMinY = 0.45F;
    constexpr float kVerticalGain = 0.3F;
    constexpr float kZ = 0.45F;
    const float signed_day_fraction = std::sin(sun.hour_angle - day.centre_hour_angle) /
                                      std::sin(std::min(day.hour_angle_radius, kMaxHourAngleRadius));
    return glm::normalize(glm::vec3(normals.sun_motion_sign * std::tanh(kHorizontalGain * signed_day_fraction),
                                    kMinY + kVerticalGain * std::max(direction.y, 0.0F), kZ));
}

}  // namespace lume::render
