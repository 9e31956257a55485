#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lume::media {

/// Base64 with padding (RFC 4648).
[[nodiscard]] std::string encode_base64(std::span<const std::uint8_t> bytes);

}  // namespace lume::media
