#pragma once

#include <vector>

#include "engine/scene/timelapse/sampling.h"
#include "engine/settings/settings.h"

namespace lume::render {

/// The recorded light at one time, with the relighting settings applied.
struct Lighting {
    shared::Illumination illumination{};
    math::EquatorialDirection sun;
    /// The fractional frames from which the shadows and the sky image are taken.
    double shadow_frame = 0;
    double sky_frame = 0;
    /// 0 removes cast shadows; 1 keeps them as recorded.
    float shadow_strength = 1;
    /// Multiplies the sky image, in linear RGB.
    glm::vec3 sky_image_gain{1};
    /// Multiplies the whole frame, in linear RGB: the camera's exposure with view.as_shot, and otherwise 1.
    glm::vec3 exposure{1};
};

/// Evaluates `settings` at the fractional `frame`, which is used instead of the setting time.frame.
[[nodiscard]] Lighting evaluate_lighting(const scene::TimelapseScene& scene, const settings::Settings& settings,
                                         double frame);

/// The point on the recorded sun path that is nearest to a requested sun direction.
struct RecordedSun {
    /// Fractional frame index.
    double frame = 0;
    /// Validity of that frame's shadows for the requested direction; see compute_shadow_confidence.
    float shadow_confidence = 0;
};

/// Searches the path of the sun through the sunlit frames, interpolating between consecutive ones.
[[nodiscard]] RecordedSun find_nearest_recorded_sun(const scene::TimelapseScene& scene,
                                                    math::EquatorialDirection direction);

/// Returns the weight of recorded shadows for a sun at `distance_degrees` from the recorded sun path: 1 up to
/// 3 degrees, falling smoothly to 0 at 30 degrees.
[[nodiscard]] float compute_shadow_confidence(float distance_degrees);

/// Returns, for each frame, whether its sun luminance is high enough for its shadows to be reliable.
[[nodiscard]] std::vector<bool> find_sunlit_frames(const scene::TimelapseScene& scene);

/// An inclusive range of frame indices.
struct FrameRange {
    int first = 0;
    int last = 0;

    /// Returns `first` at 0 and `last` at 1. Fractions outside [0, 1] extrapolate.
    [[nodiscard]] double interpolate(double fraction) const { return first + fraction * (last - first); }
};

/// Returns the range from the first to the last sunlit frame of a shadow span, or the whole span if it has fewer than
/// two sunlit frames.
[[nodiscard]] FrameRange find_sunlit_range(const scene::TimelapseScene& scene, int span_index);

/// Adds `weight` times the colours and the exposure of `light` to `sum`. The sun position of `sum` is unchanged.
void accumulate_light(scene::FrameLight& sum, const scene::FrameLight& light, float weight);

}  // namespace lume::render
