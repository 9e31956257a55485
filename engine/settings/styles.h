#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/settings/setting.h"

namespace lume::settings {

/// A setting that only one style's shader reads. Its key is "STYLE.NAME".
struct StyleParameter {
    std::string_view name;
    std::string_view label;
    std::string_view help;
    float default_value = 0;
    ValueRange range;
    SettingType type = SettingType::kNumber;
    std::string_view unit;
};

/// A non-photorealistic rendering style.
struct Style {
    /// The value of style.name, and the name of the shader in shaders/styles.
    std::string_view name;
    std::string_view label;
    /// If true, the style shades the multi-scale normals at the scene's resolution, and the result is upscaled.
    /// Otherwise it receives outline and paper textures, and draws sharp strokes at the target's resolution.
    bool renders_at_scene_resolution = false;
    /// In the order of the shader's parameter array.
    std::vector<StyleParameter> parameters;
};

/// Returns every style. Index 0 is the unstyled photograph.
[[nodiscard]] std::span<const Style> get_styles();

}  // namespace lume::settings
