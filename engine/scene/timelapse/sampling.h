#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::scene {

/// Interpolates the lighting linearly at the fractional index `frame`, which is clamped to the scene's frames.
[[nodiscard]] FrameLight interpolate_frame_light(const TimelapseScene& scene, double frame);

/// Converts `light` to the model's uniforms, scaled by the relighting gains. Sky terms are scaled by `sky_gain`, and
/// sun terms by `sun_gain`.
[[nodiscard]] shared::Illumination make_illumination(const FrameLight& light, glm::vec3 sky_gain = glm::vec3(1),
                                                     glm::vec3 sun_gain = glm::vec3(1));

/// A fractional frame in the time base of shared::compute_sun_visibility.
struct ShadowTime {
    /// Index into TimelapseScene::shadow_spans.
    int span_index = 0;
    /// Time from the start of the span, from 0 to shared::kShadowStepsPerSpan.
    float step = 0;
    float steps_per_frame = 0;
};
[[nodiscard]] ShadowTime compute_shadow_time(const TimelapseScene& scene, double frame);

/// The indices and weight for linear interpolation in a sequence.
struct LerpSample {
    int lower_index = 0;
    int upper_index = 0;
    float upper_weight = 0;
};
/// Returns the sample at `position`, which is clamped to [0, count - 1].
[[nodiscard]] LerpSample make_lerp_sample(double position, int count);
/// Returns the sample of `scene.sky.images` at the fractional index `frame`.
[[nodiscard]] LerpSample locate_sky_images(const TimelapseScene& scene, double frame);

[[nodiscard]] shared::SurfaceFactors decode_surface_factors(const TimelapseScene& scene, int x, int y);
/// Returns whether pixel (x, y) is entirely sky, so that the model's output equals the sky image.
[[nodiscard]] bool is_pure_sky(const TimelapseScene& scene, int x, int y);
/// Interpolates the periodic lobe B linearly at `hour_angle` - `shift`, both in radians.
[[nodiscard]] float sample_lobe(const TimelapseScene& scene, float hour_angle, float shift);

/// Evaluates the model (Sunkavalli et al. 2007, equation 4) at one fractional frame on the CPU, with the same texture
/// sampling as the shaders. It is used for error metrics, plots and tests. `scene` must outlive it.
class TimelapseEvaluator {
public:
    TimelapseEvaluator(const TimelapseScene& scene, double frame, glm::vec3 sky_gain = glm::vec3(1),
                       glm::vec3 sun_gain = glm::vec3(1));

    /// Returns the sun visibility S: 0 in shadow, 1 in sunlight.
    [[nodiscard]] float compute_visibility(int x, int y) const;
    /// Returns linear RGB, without the frame's exposure factor.
    [[nodiscard]] glm::vec3 compute_colour(int x, int y) const {
        return compute_colour(x, y, compute_visibility(x, y));
    }
    [[nodiscard]] glm::vec3 compute_colour(int x, int y, float sun_visibility) const {
        return compute_colour(x, y, decode_surface_factors(scene_, x, y), sun_visibility);
    }
    /// Returns sRGB-encoded values in [0, 1], with the frame's exposure factor applied.
    [[nodiscard]] glm::vec3 compute_as_shot_colour(int x, int y) const;
    /// Writes compute_as_shot_colour() for row `y` to `srgb_row`, given the row's decoded `surfaces`. It approximates
    /// the sRGB encoding with a lookup table, and is several times faster than per-pixel calls.
    void compute_as_shot_row(int y, std::span<const shared::SurfaceFactors> surfaces,
                             std::span<glm::vec3> srgb_row) const;

private:
    [[nodiscard]] glm::vec3 compute_colour(int x, int y, const shared::SurfaceFactors& surface,
                                           float sun_visibility) const;
    /// Returns sRGB-encoded values in [0, 1].
    [[nodiscard]] glm::vec3 sample_sky_image(int x, int y) const;

    const TimelapseScene& scene_;
    FrameLight light_;
    shared::Illumination illumination_;
    ShadowTime shadow_time_;
    LerpSample sky_sample_;
    glm::vec3 sky_gain_;
};

}  // namespace lume::scene
