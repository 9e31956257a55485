#pragma once

#include <cstddef>
#include <format>
#include <utility>

#include "engine/core/error.h"

namespace lume::scene {

/// Maximum width and height, in pixels.
inline constexpr int kMaxSceneDimension = 8192;
inline constexpr int kMaxSceneFrameCount = 100'000;
/// Maximum total over all shadow spans: 2 GiB in memory.
inline constexpr std::size_t kMaxShadowTexels = std::size_t{1} << 27;
/// Maximum total over all sky images: 384 MiB in memory.
inline constexpr std::size_t kMaxSkyTexels = std::size_t{1} << 27;

/// Throws an Error with the formatted `message` unless `condition` is true.
template <typename... Args>
void require_valid(bool condition, std::format_string<Args...> message, Args&&... args) {
    if (!condition) throw Error(message, std::forward<Args>(args)...);
}

}  // namespace lume::scene
