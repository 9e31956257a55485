#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/core/files.h"

namespace lume::test {

/// A parser of untrusted files. For any input it must either return or throw an Error.
struct FuzzTarget {
    std::string_view name;
    /// Returns a canonical encoding of what was read. Throws std::logic_error if accepted content is invalid.
    Bytes (*read)(std::span<const std::uint8_t> bytes);
    /// Returns the valid inputs of the seed corpus.
    std::vector<Bytes> (*make_seeds)();
    /// Text that every error message must contain, such as the file name.
    std::string_view message_text;
};

[[nodiscard]] std::span<const FuzzTarget> get_fuzz_targets();

}  // namespace lume::test
