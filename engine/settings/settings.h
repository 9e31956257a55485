#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "engine/settings/shape_settings.h"

namespace lume::settings {

// The order of each enumeration matches its setting's choices in registry.cpp.
enum class ViewLayer { kComposite, kSky, kSun, kShadow, kShift, kNormals, kSkylight, kSunlight, kLayers, kDepth };
enum class FitMode { kContain, kCover };
enum class LoopMode { kRepeat, kBounce, kOnce };
enum class GlossRegion { kEverywhere, kPainted };
enum class SliceShape { kLinear, kRadial, kPainted };

inline constexpr int kMaxStyleCount = 16;
inline constexpr int kMaxStyleParameterCount = 8;
/// Indexed by style, then by parameter, in the order of get_styles().
using StyleParameterValues = std::array<std::array<float, kMaxStyleParameterCount>, kMaxStyleCount>;
[[nodiscard]] StyleParameterValues make_default_style_parameters();

/// Playback position and speed.
struct TimeSettings {
    double frame = 0;
    float speed = 1;
    LoopMode loop = LoopMode::kRepeat;

    friend bool operator==(const TimeSettings&, const TimeSettings&) = default;
};

/// Relighting of a time-lapse scene.
struct TimelapseSettings {
    float sun_gain = 1;
    float sun_kelvin = 6500;
    glm::vec3 sun_tint{1};
    bool sun_free = false;
    float sun_azimuth = 180;
    float sun_elevation = 40;
    bool sun_follow = true;
    float sky_gain = 1;
    float sky_kelvin = 6500;
    glm::vec3 sky_tint{1};
    bool sky_follow = true;
    float shadow_strength = 1;
    float shadow_softness = 0;
    bool sun_hold = false;
    double sun_frame = 0;
    bool sky_hold = false;
    double sky_frame = 0;
    bool shadow_hold = false;
    double shadow_frame = 0;
    float gloss_amount = 0;
    float gloss_width = 15;
    float gloss_offset = 0;
    GlossRegion gloss_region = GlossRegion::kEverywhere;
    float slice_amount = 0;
    SliceShape slice_shape = SliceShape::kLinear;
    float slice_angle = 0;
    int slice_steps = 0;
    float residual_amount = 1;

    friend bool operator==(const TimelapseSettings&, const TimelapseSettings&) = default;
};

/// Compositing of a shape-time scene.
struct ShapeSettings {
    ShapeOrder order = ShapeOrder::kFront;
    float turn = 0;
    ShapeMethod method = ShapeMethod::kMarkov;
    ShapeStereo stereo = ShapeStereo::kLeft;
    LayerArrangement layers;
    float tint = 0;
    glm::vec3 early{0.25F, 0.55F, 1};
    glm::vec3 late{1, 0.55F, 0.2F};
    float fade = 0;
    float outline = 0;
    glm::vec3 outline_colour{0.05F};
    float shadow = 0;

    friend bool operator==(const ShapeSettings&, const ShapeSettings&) = default;
};

/// Colour grading and framing, for any scene.
struct ViewSettings {
    float exposure = 0;
    float contrast = 1;
    float saturation = 1;
    bool as_shot = false;
    ViewLayer layer = ViewLayer::kComposite;
    float zoom = 1;
    float x = 0.5F;
    float y = 0.5F;
    FitMode fit = FitMode::kContain;

    friend bool operator==(const ViewSettings&, const ViewSettings&) = default;
};

/// The non-photorealistic style, as an index into get_styles(), and the parameters of every style.
struct StyleSettings {
    int index = 0;
    StyleParameterValues parameters = make_default_style_parameters();

    friend bool operator==(const StyleSettings&, const StyleSettings&) = default;
};

/// Everything that determines how a scene is rendered. registry.cpp gives the meaning, unit and range of each field.
struct Settings {
    TimeSettings time;
    TimelapseSettings timelapse;
    ShapeSettings shape;
    ViewSettings view;
    StyleSettings style;

    friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace lume::settings
