#include "engine/scene/timelapse/sampling.h"

#include <algorithm>
#include <cmath>

#include "engine/core/vectorised.h"
#include "shaders/shared/colour.h"

namespace lume::scene {
namespace {

/// Samples `image` at the normalised coordinates (u, v), clamped to its edges. Returns values in [0, 1].
glm::vec3 sample_bilinear(const Image<Rgb8>& image, float u, float v) {
    const LerpSample x = make_lerp_sample(u * static_cast<float>(image.width()) - 0.5F, image.width());
    const LerpSample y = make_lerp_sample(v * static_cast<float>(image.height()) - 0.5F, image.height());
    const auto sample_row = [&](int row) {
        return glm::mix(glm::vec3(image(x.lower_index, row)), glm::vec3(image(x.upper_index, row)), x.upper_weight);
    };
    return glm::mix(sample_row(y.lower_index), sample_row(y.upper_index), y.upper_weight) / 255.0F;
}

}  // namespace

LerpSample make_lerp_sample(double position, int count) {
    const double clamped = std::clamp(position, 0.0, count - 1.0);
    const int lower_index = static_cast<int>(clamped);
    return {lower_index, std::min(lower_index + 1, count - 1), static_cast<float>(clamped - lower_index)};
}

LerpSample locate_sky_images(const TimelapseScene& scene, double frame) {
    const int count = std::max(static_cast<int>(scene.sky.images.size()), 1);
    return make_lerp_sample(frame * (count - 1) / std::max(scene.frame_count() - 1, 1), count);
}

FrameLight interpolate_frame_light(const TimelapseScene& scene, double frame) {
    const LerpSample sample = make_lerp_sample(frame, scene.frame_count());
    const FrameLight& lower = scene.frames[sample.lower_index];
    const FrameLight& upper = scene.frames[sample.upper_index];
    FrameLight light{.sky = glm::mix(lower.sky, upper.sky, sample.upper_weight),
                     .sun = glm::mix(lower.sun, upper.sun, sample.upper_weight),
                     .exposure = glm::mix(lower.exposure, upper.exposure, sample.upper_weight),
                     .clock_seconds = std::lerp(lower.clock_seconds, upper.clock_seconds, sample.upper_weight)};
    for (int k = 0; k < shared::kTermCount; ++k)
        light.term_colours[k] = glm::mix(lower.term_colours[k], upper.term_colours[k], sample.upper_weight);
    const float hour_angle_step =
        std::remainder(upper.sun_position.hour_angle - lower.sun_position.hour_angle, 2 * shared::kPi);
    light.sun_position = {
        lower.sun_position.hour_angle + sample.upper_weight * hour_angle_step,
        std::lerp(lower.sun_position.declination, upper.sun_position.declination, sample.upper_weight)};
    return light;
}

shared::Illumination make_illumination(const FrameLight& light, glm::vec3 sky_gain, glm::vec3 sun_gain) {
    const math::EquatorialDirection sun = light.sun_position;
    // In direct sunlight the glow terms represent sunlit haze and unmodelled sunlight, so their gain blends from
    // `sky_gain` to `sun_gain` as the ratio of sun to sky luminance rises to kFullSunRatio.
    constexpr float kFullSunRatio = 0.3F;
    const float sun_weight =
        glm::smoothstep(0.0F, kFullSunRatio, shared::luminance(light.sun) / (shared::luminance(light.sky) + 1e-6F));
    shared::Illumination result{
        .sky = {light.sky * sky_gain, 0},
        .sun = {light.sun * sun_gain, 0},
        .glow_gain = {glm::mix(sky_gain, sun_gain, sun_weight), 0},
        .sky_gain = {sky_gain, 0},
        .sun_position = {sun.hour_angle, std::cos(sun.declination), std::sin(sun.declination), 0}};
    for (int k = 0; k < shared::kTermCount; ++k)
        result.terms[k] = {light.term_colours[k] * select_by_term_kind(k, sky_gain, sun_gain, glm::vec3(1)), 0};
    return result;
}

ShadowTime compute_shadow_time(const TimelapseScene& scene, double frame) {
    int index = 0;
    while (index + 1 < std::ssize(scene.shadow_spans) && frame >= scene.shadow_spans[index].last_frame + 0.5) ++index;
    const ShadowSpan& span = scene.shadow_spans[index];
    const float steps_per_frame =
        shared::kShadowStepsPerSpan / static_cast<float>(span.last_frame - span.first_frame + 1);
    const double frames_into_span = std::clamp(frame, 0.0, scene.frame_count() - 1.0) - span.first_frame + 0.5;
    return {index, static_cast<float>(frames_into_span) * steps_per_frame, steps_per_frame};
}

shared::SurfaceFactors decode_surface_factors(const TimelapseScene& scene, int x, int y) {
    const glm::vec4 sky = glm::vec4(scene.skylight(x, y)) / 255.0F;
    const glm::vec2 orientation = glm::vec2(scene.orientation(x, y)) / 65535.0F;
    return {.skylight = shared::decode_light(sky),
            .sunlight = shared::decode_light(glm::vec3(scene.sunlight(x, y)) / 255.0F),
            .shift = shared::decode_angle(orientation.x),
            .tilt = shared::decode_angle(orientation.y),
            .sky_mask = sky.a,
            .low_term_weights = shared::decode_term_weights(glm::vec4(scene.term_weights(x, y)[0]) / 255.0F),
            .high_term_weights = shared::decode_term_weights(glm::vec4(scene.term_weights(x, y)[1]) / 255.0F)};
}

bool is_pure_sky(const TimelapseScene& scene, int x, int y) {
    constexpr int kZeroWeightCode = 128;
    // The glow terms are in z and w.
    const Rgba8 high_term_codes = scene.term_weights(x, y)[1];
    return scene.skylight(x, y) == Rgba8(0, 0, 0, 255) && Rgb8(scene.sunlight(x, y)) == Rgb8(0) &&
           high_term_codes.z == kZeroWeightCode && high_term_codes.w == kZeroWeightCode;
}

float sample_lobe(const TimelapseScene& scene, float hour_angle, float shift) {
    constexpr int kSampleCount = TimelapseScene::kLobeSampleCount;
    const float position = shared::compute_lobe_coordinate(hour_angle, shift) * kSampleCount;
    const int lower_index = static_cast<int>(position);
    return glm::mix(scene.lobe[lower_index % kSampleCount], scene.lobe[(lower_index + 1) % kSampleCount],
                    glm::fract(position));
}

TimelapseEvaluator::TimelapseEvaluator(const TimelapseScene& scene, double frame, glm::vec3 sky_gain,
                                       glm::vec3 sun_gain)
    : scene_(scene),
      light_(interpolate_frame_light(scene, frame)),
      illumination_(make_illumination(light_, sky_gain, sun_gain)),
      shadow_time_(compute_shadow_time(scene, frame)),
      sky_sample_(locate_sky_images(scene, frame)),
      sky_gain_(sky_gain) {}

float TimelapseEvaluator::compute_visibility(int x, int y) const {
    return shared::compute_sun_visibility(scene_.shadow_spans[shadow_time_.span_index].intervals(x, y),
                                          shadow_time_.step, 0);
}

glm::vec3 TimelapseEvaluator::compute_colour(int x, int y, const shared::SurfaceFactors& surface,
                                             float sun_visibility) const {
    const float lobe = sample_lobe(scene_, light_.sun_position.hour_angle, surface.shift);
    return shared::compute_pixel_radiance(
        surface, illumination_, shared::compute_sun_shading(lobe, surface.tilt, illumination_), sun_visibility,
        surface.sky_mask > 0 ? shared::linear_from_srgb(sample_sky_image(x, y)) / light_.exposure * sky_gain_
                             : glm::vec3(0));
}

glm::vec3 TimelapseEvaluator::compute_as_shot_colour(int x, int y) const {
    return shared::srgb_from_linear(glm::min(compute_colour(x, y) * light_.exposure, 1.0F));
}

LUME_VECTORISED void TimelapseEvaluator::compute_as_shot_row(int y, std::span<const shared::SurfaceFactors> surfaces,
                                                             std::span<glm::vec3> srgb_row) const {
    // The table is indexed by the square root of the linear value, which is nearly uniform in sRGB.
    constexpr int kMaxLutIndex = 2047;
    static const auto srgb_lut = [] {
        std::array<float, kMaxLutIndex + 1> table{};
        for (int i = 0; i <= kMaxLutIndex; ++i)
            table[i] = shared::srgb_from_linear(std::pow(static_cast<float>(i) / kMaxLutIndex, 2.0F));
        return table;
    }();
    for (int x = 0; x < std::ssize(srgb_row); ++x) {
        if (is_pure_sky(scene_, x, y) && sky_gain_ == glm::vec3(1)) {
            srgb_row[x] = sample_sky_image(x, y);
            continue;
        }
        const glm::vec3 linear_colour =
            glm::min(compute_colour(x, y, surfaces[x], compute_visibility(x, y)) * light_.exposure, 1.0F);
        const glm::ivec3 lut_index = glm::sqrt(linear_colour) * static_cast<float>(kMaxLutIndex) + 0.5F;
        srgb_row[x] = {srgb_lut[lut_index.r], srgb_lut[lut_index.g], srgb_lut[lut_index.b]};
    }
}

glm::vec3 TimelapseEvaluator::sample_sky_image(int x, int y) const {
    const auto& images = scene_.sky.images;
    if (images.empty()) return glm::vec3(0);
    const float u = (static_cast<float>(x) + 0.5F) / static_cast<float>(scene_.size().width);
    const float v =
        (static_cast<float>(y) + 0.5F) / static_cast<float>(scene_.size().height) / scene_.sky.height_fraction;
    const glm::vec3 lower_colour = sample_bilinear(images[sky_sample_.lower_index], u, v);
    return sky_sample_.upper_weight > 0 ? glm::mix(lower_colour, sample_bilinear(images[sky_sample_.upper_index], u, v),
                                                   sky_sample_.upper_weight)
                                        : lower_colour;
}

}  // namespace lume::scene
