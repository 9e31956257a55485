#pragma once

#include "engine/settings/setting.h"
#include "viewer/project/serialization/json_cursor.h"

namespace lume::project {

/// A boolean, a number or a string, according to setting.type. The inverse of JsonCursor::to_setting_value().
[[nodiscard]] Json encode_setting_value(const settings::Setting& setting, const settings::SettingValue& value);

/// An object that maps setting keys to values. Settings at their default are omitted.
[[nodiscard]] Json encode_settings(const settings::Settings& settings);
/// Returns `defaults` with each member of the object at `cursor` applied. Throws on an unknown key or invalid value.
[[nodiscard]] settings::Settings decode_settings(const JsonCursor& cursor, settings::Settings defaults = {});

}  // namespace lume::project
