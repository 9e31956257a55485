#include <format>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/settings/setting.h"
#include "engine/settings/styles.h"

namespace lume::settings {
namespace {

constexpr ValueRange kFrameRange{0, 1e7};

/// Maps a field's C++ type to its setting type. Only frame positions are stored as double.
template <typename Member>
constexpr SettingType get_setting_type() {
    if (std::is_same_v<Member, glm::vec3>) return SettingType::kColour;
    if (std::is_same_v<Member, bool>) return SettingType::kToggle;
    if (std::is_same_v<Member, double>) return SettingType::kFrame;
    return std::is_same_v<Member, float> ? SettingType::kNumber : SettingType::kInteger;
}

/// Returns the member of `settings` whose type is `Section`.
template <typename Section>
auto& get_section(auto& settings) {
    constexpr std::tuple kSections{&Settings::time, &Settings::timelapse, &Settings::shape, &Settings::view,
                                   &Settings::style};
    return settings.*std::get<Section Settings::*>(kSections);
}

/// Builds the registry. Each added setting takes its group, scope and scene kinds from the last begin_section() call.
class RegistryBuilder {
public:
    void begin_section(SettingGroup group, SettingScope scope, SceneKinds kinds) {
        section_defaults_ = {.group = group, .scope = scope, .scene_kinds = kinds};
    }

    template <typename Section, typename Member>
    Setting& add_field(std::string_view key, Member Section::* member, std::string_view label, std::string_view help,
                       ValueRange range = {}, std::string_view unit = {}) {
        Setting& setting = append_setting(std::string(key), label, help, get_setting_type<Member>(), range, unit);
        if (setting.type == SettingType::kFrame) setting.range = kFrameRange;
        setting.field = member;
        if constexpr (std::is_same_v<Member, glm::vec3>) {
            setting.get_value = [member](const Settings& settings) { return get_section<Section>(settings).*member; };
            setting.set_value = [member](Settings& settings, const SettingValue& value) {
                get_section<Section>(settings).*member = std::get<glm::vec3>(value);
            };
        } else {
            setting.get_value = [member](const Settings& settings) {
                return static_cast<double>(get_section<Section>(settings).*member);
            };
            setting.set_value = [member](Settings& settings, const SettingValue& value) {
                get_section<Section>(settings).*member = static_cast<Member>(std::get<double>(value));
            };
        }
        return setting;
    }

    template <typename Section, typename Member>
    Setting& add_choice(std::string_view key, Member Section::* member, std::string_view label, std::string_view help,
                        const std::vector<std::string_view>& choices) {
        Setting& setting = add_field(key, member, label, help, {0, static_cast<double>(choices.size() - 1)});
        setting.type = SettingType::kChoice;
        setting.choices = choices;
        return setting;
    }

    void add_style_parameters(int style_index) {
        const Style& style = get_styles()[style_index];
        for (int i = 0; const StyleParameter& parameter : style.parameters) {
            Setting& setting = append_setting(std::format("{}.{}", style.name, parameter.name), parameter.label,
                                              parameter.help, parameter.type, parameter.range, parameter.unit);
            setting.is_applicable = [style_index](const Settings& settings) {
                return settings.style.index == style_index;
            };
            setting.get_value = [style_index, i](const Settings& settings) {
                return static_cast<double>(settings.style.parameters[style_index].at(i));
            };
            setting.set_value = [style_index, i](Settings& settings, const SettingValue& value) {
                settings.style.parameters[style_index].at(i) = static_cast<float>(std::get<double>(value));
            };
            ++i;
        }
    }

    void add_layer_settings(int layer_index) {
        Setting& visible =
            append_setting(std::format("layer.{}.visible", layer_index), "Visible",
                           "Whether the layer is included in the composite.", SettingType::kToggle, {}, {});
        visible.layer_index = layer_index;
        visible.get_value = [layer_index](const Settings& settings) {
            return settings.shape.layers.hidden[layer_index] ? 0.0 : 1.0;
        };
        visible.set_value = [layer_index](Settings& settings, const SettingValue& value) {
            settings.shape.layers.hidden[layer_index] = std::get<double>(value) == 0;
        };
        Setting& depth_offset = append_setting(std::format("layer.{}.push", layer_index), "Push",
                                               "Offset toward the camera, in multiples of the subject's depth range.",
                                               SettingType::kNumber, {-2, 2}, {});
        depth_offset.layer_index = layer_index;
        depth_offset.get_value = [layer_index](const Settings& settings) {
            return static_cast<double>(settings.shape.layers.depth_offsets[layer_index]);
        };
        depth_offset.set_value = [layer_index](Settings& settings, const SettingValue& value) {
            settings.shape.layers.depth_offsets[layer_index] = static_cast<float>(std::get<double>(value));
        };
    }

    [[nodiscard]] std::vector<Setting> take_settings() { return std::move(settings_); }

private:
    Setting& append_setting(std::string key, std::string_view label, std::string_view help, SettingType type,
                            ValueRange range, std::string_view unit) {
        return settings_.emplace_back(Setting{.key = std::move(key),
                                              .label = label,
                                              .help = help,
                                              .type = type,
                                              .range = range,
                                              .unit = unit,
                                              .group = section_defaults_.group,
                                              .scope = section_defaults_.scope,
                                              .scene_kinds = section_defaults_.scene_kinds});
    }

    Setting section_defaults_;
    std::vector<Setting> settings_;
};

void add_lighting_settings(RegistryBuilder& builder) {
    constexpr ValueRange kKelvinRange{2000, 15000};
    const auto is_sun_free = [](const Settings& settings) { return settings.timelapse.sun_free; };
    builder.begin_section(SettingGroup::kSunPosition, SettingScope::kProject, SceneKinds::kTimelapse);
    builder.add_field("sun.free", &TimelapseSettings::sun_free, "Free sun",
                      "Azimuth and elevation position the sun, instead of the time.");
    builder
        .add_field("sun.azimuth", &TimelapseSettings::sun_azimuth, "Azimuth",
                   "Clockwise from north; nominal if the location is unknown.", {0, 360}, "°")
        .is_applicable = is_sun_free;
    builder
        .add_field("sun.elevation", &TimelapseSettings::sun_elevation, "Elevation", "Above the horizon.", {-90, 90},
                   "°")
        .is_applicable = is_sun_free;
    builder
        .add_field("sun.follow", &TimelapseSettings::sun_follow, "Light follows",
                   "Sun and sky have their recorded intensity and colour at this elevation, not at the current time.")
        .is_applicable = is_sun_free;

    builder.begin_section(SettingGroup::kSun, SettingScope::kLook, SceneKinds::kTimelapse);
    builder.add_field("sun.gain", &TimelapseSettings::sun_gain, "Strength",
                      "1 as shot; 0 is the scene with no direct sun.", {0, 4});
    builder.add_field("sun.kelvin", &TimelapseSettings::sun_kelvin, "Temperature", "6500 as shot; lower is warmer.",
                      kKelvinRange, " K");
    builder.add_field("sun.tint", &TimelapseSettings::sun_tint, "Colour", "Multiplies the sunlight.");

    builder.begin_section(SettingGroup::kSky, SettingScope::kLook, SceneKinds::kTimelapse);
    builder.add_field("sky.gain", &TimelapseSettings::sky_gain, "Strength", "1 as shot.", {0, 4});
    builder.add_field("sky.kelvin", &TimelapseSettings::sky_kelvin, "Temperature", "6500 as shot; lower is warmer.",
                      kKelvinRange, " K");
    builder.add_field("sky.tint", &TimelapseSettings::sky_tint, "Colour", "Multiplies the skylight.");
    builder.add_field("sky.follow", &TimelapseSettings::sky_follow, "Sky picture follows",
                      "The visible sky is relit too. With 0 it stays as shot.");

    builder.begin_section(SettingGroup::kShadows, SettingScope::kLook, SceneKinds::kTimelapse);
    builder.add_field("shadow.strength", &TimelapseSettings::shadow_strength, "Strength",
                      "1 as shot; 0 removes cast shadows.", {0, 1});
    builder.add_field("shadow.softness", &TimelapseSettings::shadow_softness, "Softness",
                      "Added angular width of the sun, which widens the penumbrae.", {0, 30}, "°");

    builder.begin_section(SettingGroup::kSunCurve, SettingScope::kLook, SceneKinds::kTimelapse);
    builder.add_field("gloss.amount", &TimelapseSettings::gloss_amount, "Gloss",
                      "0 keeps the learned curve; more adds a highlight.", {0, 4});
    builder.add_field("gloss.width", &TimelapseSettings::gloss_width, "Width",
                      "Width of the highlight, as an hour angle.", {2, 60}, "°");
    builder.add_field("gloss.offset", &TimelapseSettings::gloss_offset, "Offset",
                      "Hour angle from a surface's diffuse peak to its highlight.", {-90, 90}, "°");
    builder.add_choice("gloss.region", &TimelapseSettings::gloss_region, "Region",
                       "The whole scene, or only where gloss is painted.", {"everywhere", "painted"});
}

void add_time_settings(RegistryBuilder& builder) {
    builder.begin_section(SettingGroup::kSeparateTimes, SettingScope::kProject, SceneKinds::kTimelapse);
    builder.add_field("sun.hold", &TimelapseSettings::sun_hold, "Hold the sun",
                      "Freezes the sun and its shadows at a separate frame.");
    builder.add_field("sun.frame", &TimelapseSettings::sun_frame, "Sun's time", "The frame at which the sun is held.")
        .is_applicable = [](const Settings& settings) { return settings.timelapse.sun_hold; };
    builder.add_field("sky.hold", &TimelapseSettings::sky_hold, "Hold the sky", "Freezes the sky at a separate frame.");
    builder.add_field("sky.frame", &TimelapseSettings::sky_frame, "Sky's time", "The frame at which the sky is held.")
        .is_applicable = [](const Settings& settings) { return settings.timelapse.sky_hold; };
    builder.add_field("shadow.hold", &TimelapseSettings::shadow_hold, "Hold the shadows",
                      "Freezes the shadows at a separate frame.");
    builder
        .add_field("shadow.frame", &TimelapseSettings::shadow_frame, "Shadows' time",
                   "The frame at which the shadows are held.")
        .is_applicable = [](const Settings& settings) { return settings.timelapse.shadow_hold; };

    const auto has_time_slices = [](const Settings& settings) { return settings.timelapse.slice_amount > 0; };
    builder.begin_section(SettingGroup::kTimeSlices, SettingScope::kLook, SceneKinds::kTimelapse);
    builder.add_field("slice.amount", &TimelapseSettings::slice_amount, "Spread",
                      "The fraction of the day that spans the image. It has no effect under a free sun.", {0, 1});
    builder
        .add_choice("slice.shape", &TimelapseSettings::slice_shape, "Shape", "How time varies across the image.",
                    {"linear", "radial", "painted"})
        .is_applicable = has_time_slices;
    builder
        .add_field("slice.angle", &TimelapseSettings::slice_angle, "Direction",
                   "Direction of increasing time: 0 is right, 90 is down.", {0, 360}, "°")
        .is_applicable = [](const Settings& settings) {
        return settings.timelapse.slice_amount > 0 && settings.timelapse.slice_shape == SliceShape::kLinear;
    };
    builder.add_field("slice.steps", &TimelapseSettings::slice_steps, "Slices", "0 or 1 blends smoothly.", {0, 24})
        .is_applicable = has_time_slices;

    builder.begin_section(SettingGroup::kPlayback, SettingScope::kNavigation, SceneKinds::kAll);
    builder.add_field("time.frame", &TimeSettings::frame, "Time", "Counts from 0; a fraction lies between two frames.")
        .is_always_keyed = true;
    builder.add_field("time.speed", &TimeSettings::speed, "Speed", "At 1, a day takes about 20 seconds.", {0.03125, 32},
                      "×");
    builder.add_choice("time.loop", &TimeSettings::loop, "Loop", "What playback does at the last frame.",
                       {"repeat", "bounce", "once"});
}

void add_shape_settings(RegistryBuilder& builder) {
    builder.begin_section(SettingGroup::kShapeTime, SettingScope::kProject, SceneKinds::kShapetime);
    builder.add_choice("shape.order", &ShapeSettings::order, "Order",
                       "Whether the nearest subject shows, or the farthest.", {"front", "back"});
    builder.add_choice("shape.method", &ShapeSettings::method, "Method",
                       "The solved layers; or depth alone, later layers on top, or a multiple exposure.",
                       {"markov", "winner", "time", "exposure"});
    builder.add_choice("shape.stereo", &ShapeSettings::stereo, "Eyes", "For scenes made with --both-views.",
                       {"left", "right", "anaglyph", "side-by-side", "cross-eyed"});
    builder.begin_section(SettingGroup::kShapeTime, SettingScope::kNavigation, SceneKinds::kShapetime);
    builder.add_field("shape.turn", &ShapeSettings::turn, "Turn", "Blend toward the opposite order.", {0, 1});

    const auto has_tint = [](const Settings& settings) { return settings.shape.tint > 0; };
    builder.begin_section(SettingGroup::kTimeAndOrder, SettingScope::kLook, SceneKinds::kShapetime);
    builder.add_field("shape.tint", &ShapeSettings::tint, "Tint", "Colours each layer's subject by its time.", {0, 1});
    builder.add_field("shape.early", &ShapeSettings::early, "Early", "The tint of the first layer.").is_applicable =
        has_tint;
    builder.add_field("shape.late", &ShapeSettings::late, "Late", "The tint of the last layer.").is_applicable =
        has_tint;
    builder.add_field("shape.fade", &ShapeSettings::fade, "Fade", "Transparency of the earlier layers over the newest.",
                      {0, 1});
    builder.add_field("shape.shadow", &ShapeSettings::shadow, "Contact shadows",
                      "Strength of the shadows that nearer layers cast.", {0, 1});
    builder.add_field("shape.outline", &ShapeSettings::outline, "Outlines", "Lines around and between the layers.",
                      {0, 1});
    builder
        .add_field("shape.outline_colour", &ShapeSettings::outline_colour, "Line colour", "The colour of the outlines.")
        .is_applicable = [](const Settings& settings) { return settings.shape.outline > 0; };

    builder.begin_section(SettingGroup::kLayers, SettingScope::kProject, SceneKinds::kShapetime);
    for (int layer_index = 0; layer_index < kMaxShapeLayerCount; ++layer_index) builder.add_layer_settings(layer_index);
}

void add_image_settings(RegistryBuilder& builder) {
    builder.begin_section(SettingGroup::kStyle, SettingScope::kLook, SceneKinds::kAll);
    std::vector<std::string_view> names;
    std::vector<std::string_view> labels;
    for (const Style& style : get_styles()) {
        names.push_back(style.name);
        labels.push_back(style.label);
    }
    builder.add_choice("style.name", &StyleSettings::index, "Style", "The rendering style.", names).choice_labels =
        labels;
    for (int index = 0; index < std::ssize(get_styles()); ++index) builder.add_style_parameters(index);

    builder.begin_section(SettingGroup::kImage, SettingScope::kLook, SceneKinds::kAll);
    builder.add_field("view.exposure", &ViewSettings::exposure, "Exposure", "In stops.", {-5, 5});
    builder.add_field("view.contrast", &ViewSettings::contrast, "Contrast", "1 as shot.", {0, 2});
    builder.add_field("view.saturation", &ViewSettings::saturation, "Saturation", "1 as shot; 0 is grey.", {0, 2});
    builder.begin_section(SettingGroup::kImage, SettingScope::kProject, SceneKinds::kTimelapse);
    builder.add_field(
        "detail.amount", &TimelapseSettings::residual_amount, "Passers-by",
        "How much of the stored residual (people, cars) returns, in scenes analysed with --detail. Time slices "
        "and single layers leave it out.",
        {0, 1});
    builder.add_field(
        "view.as_shot", &ViewSettings::as_shot, "Camera's exposure",
        "Restores each frame's own exposure and white balance, flicker included, with no highlight roll-off.");
    builder.begin_section(SettingGroup::kImage, SettingScope::kProject, SceneKinds::kAll);
    builder.add_choice(
        "view.layer", &ViewSettings::layer, "Layer", "Shows one factor or map instead of the composite.",
        {"composite", "sky", "sun", "shadow", "shift", "normals", "skylight", "sunlight", "layers", "depth"});

    builder.begin_section(SettingGroup::kFraming, SettingScope::kNavigation, SceneKinds::kAll);
    // A zoom appears uniform when its scale changes by a constant ratio per second.
    builder.add_field("view.zoom", &ViewSettings::zoom, "Zoom", "1 shows the whole image.", {1, 32}, "×")
        .interpolation = Interpolation::kGeometric;
    builder.add_field("view.x", &ViewSettings::x, "Centre across", "The centre of the view; 0 is the left edge.",
                      {0, 1});
    builder.add_field("view.y", &ViewSettings::y, "Centre down", "The centre of the view; 0 is the top edge.", {0, 1});
    builder.add_choice("view.fit", &ViewSettings::fit, "Fit", "If the aspect ratios differ: add bars, or crop.",
                       {"contain", "cover"});
}

}  // namespace

std::string_view get_group_heading(SettingGroup group) {
    using enum SettingGroup;
    switch (group) {
        case kSunPosition:
            return "Sun position";
        case kSun:
            return "Sun";
        case kSky:
            return "Sky";
        case kShadows:
            return "Shadows";
        case kSunCurve:
            return "Sun curve";
        case kSeparateTimes:
            return "Separate times";
        case kTimeSlices:
            return "Time slices";
        case kPlayback:
            return "Playback";
        case kShapeTime:
            return "Shape-time";
        case kTimeAndOrder:
            return "Time and order";
        case kLayers:
            return "Layers";
        case kStyle:
            return "Style";
        case kImage:
            return "Picture";
        case kFraming:
            return "Framing";
    }
    std::unreachable();
}

std::span<const Setting> get_settings_registry() {
    static const std::vector<Setting> registry = [] {
        RegistryBuilder builder;
        add_lighting_settings(builder);
        add_time_settings(builder);
        add_shape_settings(builder);
        add_image_settings(builder);
        return builder.take_settings();
    }();
    return registry;
}

}  // namespace lume::settings
