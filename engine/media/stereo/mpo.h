#pragma once

#include <cstdint>
#include <span>

namespace lume::media {

/// Returns the JPEG of the second view in a Multi-Picture file (CIPA DC-007), or an empty span if there is none, as in
/// a photograph whose only other image is a preview. `file` may be malformed.
[[nodiscard]] std::span<const std::uint8_t> find_second_mpo_image(std::span<const std::uint8_t> file);

}  // namespace lume::media
