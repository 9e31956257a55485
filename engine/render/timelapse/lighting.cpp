#include "engine/render/timelapse/lighting.h"

#include <algorithm>
#include <cmath>

#include "shaders/shared/colour.h"

namespace lume::render {
namespace {

/// Returns the angle between the unit vectors `a` and `b`. Unlike acos(dot(a, b)), it is accurate for small angles.
float compute_angle_degrees(glm::vec3 a, glm::vec3 b) {
    return glm::degrees(2 * std::asin(std::min(glm::distance(a, b) / 2, 1.0F)));
}

float compute_elevation_degrees(glm::vec3 direction) {
    return glm::degrees(std::asin(std::clamp(direction.z, -1.0F, 1.0F)));
}

/// Returns the linear RGB gain, of luminance 1, that converts a 6500 K black body to one at `kelvin`.
glm::vec3 compute_temperature_gain(float kelvin) {
    constexpr float kNeutralKelvin = 6500;
    // Planck's law at the dominant wavelengths of the sRGB primaries. The factor 1 / wavelength^5 cancels in the ratio.
    const auto compute_radiance = [](float temperature) {
        constexpr float kSecondRadiationConstant = 14388;  // hc / k, in micrometre kelvins.
        constexpr glm::vec3 kWavelengthsMicrometres(0.611F, 0.549F, 0.464F);
        return 1.0F / (glm::exp(kSecondRadiationConstant / (kWavelengthsMicrometres * temperature)) - 1.0F);
    };
    const glm::vec3 gain = compute_radiance(kelvin) / compute_radiance(kNeutralKelvin);
    return gain / shared::luminance(gain);
}

struct ElevationMatch {
    scene::FrameLight light;
    /// The frame with the largest weight.
    double frame = 0;
};

/// Returns the weighted mean light of the frames whose sun elevation is close to that of `direction`. The weight is
/// Gaussian in elevation and Cauchy in angular distance. So on the recorded sun path the nearest frames dominate, and
/// enabling sun.free does not change the image.
ElevationMatch match_light_by_elevation(const scene::TimelapseScene& scene, math::EquatorialDirection direction) {
    constexpr float kBandwidthFrames = 0.6F;
    constexpr float kMinBandwidthDegrees = 1.5F;
    constexpr float kHalfWeightDegrees = 5;

    const glm::vec3 requested = math::to_enu_vector(direction, scene.latitude_degrees);
    std::vector<float> elevation_errors;
    std::vector<float> distances;
    for (const scene::FrameLight& light : scene.frames) {
        const glm::vec3 sun = math::to_enu_vector(light.sun_position, scene.latitude_degrees);
        elevation_errors.push_back(std::abs(compute_elevation_degrees(sun) - compute_elevation_degrees(requested)));
        distances.push_back(compute_angle_degrees(sun, requested));
    }
    const float min_error = std::ranges::min(elevation_errors);
    const float bandwidth = std::max(glm::degrees(scene.radians_per_frame) * kBandwidthFrames, kMinBandwidthDegrees);
    std::vector<float> weights;
    float total_weight = 0;
    for (std::size_t i = 0; i < scene.frames.size(); ++i) {
        const float error = (elevation_errors[i] - min_error) / bandwidth;
        const float attenuation = 1 + distances[i] * distances[i] / (kHalfWeightDegrees * kHalfWeightDegrees);
        total_weight += weights.emplace_back(std::exp(-error * error) / attenuation);
    }
    ElevationMatch match{.light = {.exposure = glm::vec3(0)},
                         .frame = static_cast<double>(std::ranges::max_element(weights) - weights.begin())};
    for (std::size_t i = 0; i < weights.size(); ++i)
        accumulate_light(match.light, scene.frames[i], weights[i] / total_weight);
    return match;
}

/// Copies the sun's colour, position and extra terms from `source` to `destination`.
void copy_sun_components(const scene::FrameLight& source, scene::FrameLight& destination) {
    destination.sun = source.sun;
    destination.sun_position = source.sun_position;
    std::copy_n(&source.term_colours[shared::kSkyTermCount], shared::kSunTermCount,
                &destination.term_colours[shared::kSkyTermCount]);
}

/// Returns the gain that fades the sun out as it sets. A nominal sun path may pass below the horizon, so the fade
/// applies only away from the recorded path, where `shadow_confidence` is low.
float compute_sunset_gain(float elevation_degrees, float shadow_confidence) {
    constexpr float kZeroGainDegrees = -4;
    constexpr float kFullGainDegrees = 1;
    return std::max(glm::smoothstep(kZeroGainDegrees, kFullGainDegrees, elevation_degrees),
                    shadow_confidence * shadow_confidence);
}

}  // namespace

std::vector<bool> find_sunlit_frames(const scene::TimelapseScene& scene) {
    constexpr float kMinLuminanceFraction = 0.03F;
    float max_luminance = 0;
    for (const scene::FrameLight& light : scene.frames)
        max_luminance = std::max(max_luminance, shared::luminance(light.sun));
    std::vector<bool> sunlit;
    sunlit.reserve(scene.frames.size());
    for (const scene::FrameLight& light : scene.frames)
        sunlit.push_back(shared::luminance(light.sun) >= kMinLuminanceFraction * max_luminance);
    return sunlit;
}

void accumulate_light(scene::FrameLight& sum, const scene::FrameLight& light, float weight) {
    sum.sky += weight * light.sky;
    sum.sun += weight * light.sun;
    sum.exposure += weight * light.exposure;
    for (int k = 0; k < shared::kTermCount; ++k) sum.term_colours[k] += weight * light.term_colours[k];
}

FrameRange find_sunlit_range(const scene::TimelapseScene& scene, int span_index) {
    const std::vector<bool> sunlit = find_sunlit_frames(scene);
    const FrameRange whole_span{scene.shadow_spans[span_index].first_frame, scene.shadow_spans[span_index].last_frame};
    FrameRange range = whole_span;
    while (range.first < range.last && !sunlit[range.first]) ++range.first;
    while (range.first < range.last && !sunlit[range.last]) --range.last;
    return range.first < range.last ? range : whole_span;
}

float compute_shadow_confidence(float distance_degrees) {
    constexpr float kFullConfidenceDegrees = 3;
    constexpr float kZeroConfidenceDegrees = 30;
    return 1 - glm::smoothstep(kFullConfidenceDegrees, kZeroConfidenceDegrees, distance_degrees);
}

RecordedSun find_nearest_recorded_sun(const scene::TimelapseScene& scene, math::EquatorialDirection direction) {
    const glm::vec3 requested = math::to_enu_vector(direction, scene.latitude_degrees);
    const std::vector<bool> sunlit = find_sunlit_frames(scene);
    const auto get_sun_direction = [&](int frame) {
        return math::to_enu_vector(scene.frames[frame].sun_position, scene.latitude_degrees);
    };
    double nearest_frame = 0;
    float min_degrees = 180;
    for (const scene::ShadowSpan& span : scene.shadow_spans) {
        for (int i = span.first_frame; i <= span.last_frame; ++i) {
            if (!sunlit[i]) continue;
            // Project onto the chord from this frame's sun to the next one's.
            const glm::vec3 start = get_sun_direction(i);
            const bool has_next = i < span.last_frame && sunlit[i + 1];
            const glm::vec3 chord = has_next ? get_sun_direction(i + 1) - start : glm::vec3(0);
            const float t =
                std::clamp(glm::dot(requested - start, chord) / (glm::dot(chord, chord) + 1e-12F), 0.0F, 1.0F);
            const float degrees = compute_angle_degrees(glm::normalize(start + t * chord), requested);
            if (degrees >= min_degrees) continue;
            min_degrees = degrees;
            nearest_frame = i + static_cast<double>(t);
        }
    }
    return {nearest_frame, compute_shadow_confidence(min_degrees)};
}

Lighting evaluate_lighting(const scene::TimelapseScene& scene, const settings::Settings& settings, double frame) {
    const double sun_frame = settings.timelapse.sun_hold ? settings.timelapse.sun_frame : frame;
    Lighting lighting{.shadow_frame = sun_frame,
                      .sky_frame = settings.timelapse.sky_hold ? settings.timelapse.sky_frame : frame,
                      .shadow_strength = settings.timelapse.shadow_strength};
    scene::FrameLight light = scene::interpolate_frame_light(scene, lighting.sky_frame);
    copy_sun_components(scene::interpolate_frame_light(scene, sun_frame), light);
    glm::vec3 sun_gain = settings.timelapse.sun_gain * shared::linear_from_srgb(settings.timelapse.sun_tint) *
                         compute_temperature_gain(settings.timelapse.sun_kelvin);
    glm::vec3 sky_gain = settings.timelapse.sky_gain * shared::linear_from_srgb(settings.timelapse.sky_tint) *
                         compute_temperature_gain(settings.timelapse.sky_kelvin);

    if (settings.timelapse.sun_free) {
        const math::EquatorialDirection sun = math::to_equatorial(
            {settings.timelapse.sun_azimuth, settings.timelapse.sun_elevation}, scene.latitude_degrees);
        const RecordedSun recorded = find_nearest_recorded_sun(scene, sun);
        if (settings.timelapse.sun_follow) {
            const ElevationMatch match = match_light_by_elevation(scene, sun);
            if (!settings.timelapse.sky_hold) {
                light = match.light;
                lighting.sky_frame = match.frame;
            }
            copy_sun_components(match.light, light);
        }
        light.sun_position = sun;
        // The sun terms are corrections fitted to the recorded sun path, and are invalid far from it.
        for (int k = 0; k < shared::kSunTermCount; ++k)
            light.term_colours[shared::kSkyTermCount + k] *= recorded.shadow_confidence;
        lighting.shadow_frame = recorded.frame;
        if (!settings.timelapse.shadow_hold) lighting.shadow_strength *= recorded.shadow_confidence;
        sun_gain *= compute_sunset_gain(settings.timelapse.sun_elevation, recorded.shadow_confidence);
    }
    if (settings.timelapse.shadow_hold) lighting.shadow_frame = settings.timelapse.shadow_frame;
    if (settings.view.layer == settings::ViewLayer::kSky) sun_gain = glm::vec3(0);
    if (settings.view.layer == settings::ViewLayer::kSun) sky_gain = glm::vec3(0);

    lighting.illumination = scene::make_illumination(light, sky_gain, sun_gain);
    lighting.sun = light.sun_position;
    if (settings.view.as_shot) lighting.exposure = light.exposure;
    if (!settings.timelapse.sky_follow && settings.view.layer != settings::ViewLayer::kSun) {
        lighting.sky_frame = frame;
        sky_gain = glm::vec3(1);
    }
    // Sky images are stored as shot, so their frame's exposure is divided out.
    lighting.sky_image_gain = sky_gain / scene::interpolate_frame_light(scene, lighting.sky_frame).exposure;
    return lighting;
}

}  // namespace lume::render
