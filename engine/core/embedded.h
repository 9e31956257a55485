#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace lume {

/// A file embedded in the executable by lume_embed (cmake/embed.cmake). `bytes` is 16-byte aligned.
struct EmbeddedFile {
    /// The file name without directory or extension.
    std::string_view name;
    std::span<const std::uint8_t> bytes;
};

}  // namespace lume
