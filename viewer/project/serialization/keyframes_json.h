#pragma once

#include "engine/settings/keyframes.h"
#include "viewer/project/serialization/json_cursor.h"

namespace lume::project {

/// A project's "keyframes": an object that maps each setting key to an array of {"at", "value", "easing"}, where "at"
/// is in seconds.
[[nodiscard]] Json encode_keyframes(const settings::Keyframes& keyframes);
/// The inverse of encode_keyframes(). Throws if two keyframes of one setting have the same time.
[[nodiscard]] settings::Keyframes decode_keyframes(const JsonCursor& cursor);

}  // namespace lume::project
