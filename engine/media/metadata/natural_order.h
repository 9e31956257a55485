#pragma once

#include <string_view>

namespace lume::media {

/// Case-insensitive order in which digit runs compare by value, so "frame9" precedes "frame10". Names that are
/// otherwise equal compare bytewise.
[[nodiscard]] bool is_natural_less(std::string_view a, std::string_view b);

}  // namespace lume::media
