#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/error.h"
#include "engine/settings/settings.h"

namespace lume::settings {

/// A number, or an sRGB-encoded colour with components in [0, 1]. A toggle is 0 or 1, and a choice is its index.
using SettingValue = std::variant<double, glm::vec3>;

enum class SettingType { kNumber, kFrame, kInteger, kToggle, kChoice, kColour };

/// Determines which operations store, copy and reset a setting.
enum class SettingScope {
    /// Independent of the scene, so applying a look overwrites it.
    kLook,
    /// Specific to one project.
    kProject,
    /// Playback position and framing. Saved with the project, but excluded from the undo history.
    kNavigation,
};

/// The kinds of scene that a setting affects.
enum class SceneKinds { kAll, kTimelapse, kShapetime };

/// A section of the sidebar and of the manual.
enum class SettingGroup {
    kSunPosition,
    kSun,
    kSky,
    kShadows,
    kSunCurve,
    kSeparateTimes,
    kTimeSlices,
    kPlayback,
    kShapeTime,
    kTimeAndOrder,
    kLayers,
    kStyle,
    kImage,
    kFraming
};

/// Returns the heading that the sidebar and the manual show for `group`.
[[nodiscard]] std::string_view get_group_heading(SettingGroup group);

/// How a real-valued setting is interpolated between keyframes: with a constant difference or ratio per unit of time.
enum class Interpolation { kLinear, kGeometric };

/// A closed interval.
struct ValueRange {
    double min = 0;
    double max = 1;

    /// Returns whether the range is positive and wide enough for a logarithmic slider.
    [[nodiscard]] bool is_logarithmic() const {
        constexpr double kMinLogarithmicRatio = 15;
        return min > 0 && max >= kMinLogarithmicRatio * min;
    }
};

/// One entry of the settings registry. It defines a control, a --set key, a JSON key and a row of the manual.
struct Setting {
    std::string key;
    std::string_view label;
    std::string_view help;
    SettingType type = SettingType::kNumber;
    ValueRange range;
    /// The suffix of a displayed value, including any leading space.
    std::string_view unit;
    /// For SettingType::kChoice, the textual value of each index.
    std::vector<std::string_view> choices;
    /// The displayed name of each choice. If empty, `choices` are displayed capitalised.
    std::vector<std::string_view> choice_labels;
    SettingGroup group = SettingGroup::kImage;
    SettingScope scope = SettingScope::kLook;
    SceneKinds scene_kinds = SceneKinds::kAll;
    Interpolation interpolation = Interpolation::kLinear;
    /// Whether every keyframe records the setting, even if its value is unchanged.
    bool is_always_keyed = false;
    /// For settings that are repeated per shape-time layer, the index of the layer.
    std::optional<int> layer_index;
    /// The pointer to the field that stores the value. Empty for array elements (layers and style parameters).
    std::any field;
    /// Returns whether the setting has any effect, given the other settings. If empty, it always has.
    std::function<bool(const Settings&)> is_applicable;
    std::function<SettingValue(const Settings&)> get_value;
    /// Stores the value without checking it against `range`.
    std::function<void(Settings&, const SettingValue&)> set_value;

    [[nodiscard]] double get_number(const Settings& settings) const { return std::get<double>(get_value(settings)); }

    /// Returns whether the value is stored in `member`, such as &ViewSettings::zoom.
    template <typename Section, typename Value>
    [[nodiscard]] bool is_stored_in(Value Section::* member) const {
        const auto* stored = std::any_cast<Value Section::*>(&field);
        return stored != nullptr && *stored == member;
    }
};

/// Returns every setting, in the order of the manual. The entries of a group are contiguous.
[[nodiscard]] std::span<const Setting> get_settings_registry();

/// Returns the setting that is stored in `member`, such as &ViewSettings::zoom.
template <typename Section, typename Value>
[[nodiscard]] const Setting& get_setting(Value Section::* member) {
    const std::span<const Setting> registry = get_settings_registry();
    const auto match =
        std::ranges::find_if(registry, [&](const Setting& setting) { return setting.is_stored_in(member); });
    if (match == registry.end()) throw Error("the settings registry has no entry for the requested field");
    return *match;
}

/// Returns the setting for LayerArrangement::depth_offsets[layer_index].
[[nodiscard]] const Setting& get_depth_offset_setting(int layer_index);

/// Returns the setting named `key`, for parsing external input. Throws an Error that suggests the closest valid key.
[[nodiscard]] const Setting& find_setting(std::string_view key);

/// Parses `text`, ignoring case and surrounding spaces. Throws an Error that lists the allowed values.
[[nodiscard]] SettingValue parse_setting(const Setting& setting, std::string_view text);
/// Returns the shortest text that parse_setting() converts back to `value`.
[[nodiscard]] std::string format_setting(const Setting& setting, const SettingValue& value);
/// Describes the allowed values, for example "0 to 4" or a list of the choices.
[[nodiscard]] std::string format_allowed_values(const Setting& setting);

/// Parses `assignment`, of the form KEY=VALUE, and stores the value in `settings`.
void assign_setting(Settings& settings, std::string_view assignment);

/// Copies every setting whose scope is `scope` from `source` to `target`.
void copy_settings(const Settings& source, SettingScope scope, Settings& target);

}  // namespace lume::settings
