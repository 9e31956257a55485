#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/error.h"
#include "engine/core/temporary_directory.h"

namespace lume::test {

using ScratchDirectory = TemporaryDirectory;

[[nodiscard]] std::string read_text(const std::filesystem::path& file);

/// Limits the size of the files that this process writes, so that writes fail as on a full disk. The limit cannot be
/// lifted, so use it only in death tests.
void limit_file_size(std::size_t max_byte_count);

/// Returns the message of the Error that `action` throws, or an empty string if it does not throw.
template <typename Action>
[[nodiscard]] std::string get_error_message(Action action) {
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace lume::test
