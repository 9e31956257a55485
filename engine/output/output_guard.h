#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace lume::output {

/// Returns the absolute path that a PendingFile for `output` replaces, with symbolic links and ".." resolved, including
/// after a directory that does not exist.
[[nodiscard]] std::filesystem::path resolve_output_path(const std::filesystem::path& output);

enum class OutputKind { kScene, kImage, kVideo, kReport };

/// Decides whether a command may write to a path. An existing file is replaced only if it is recognised as a previous
/// output of the same kind, or if `force` is set. Commands check every output before they start work.
struct OutputGuard {
    /// The --force option.
    bool force = false;
    /// Files that the command reads. They are never replaced, even with `force`.
    std::vector<std::filesystem::path> inputs;
    /// SceneOrigin::marker_checksums of the scene being rendered, sorted. Files with these markers count as footage.
    std::vector<std::uint32_t> footage_checksums;

    /// Throws an Error that names `file` unless it may be written as an output of `kind`.
    void check_output(const std::filesystem::path& file, OutputKind kind) const;

    /// Overload for a file that `is_previous_output` recognises. `description` is the noun phrase for the error
    /// message, such as "a video".
    void check_output(const std::filesystem::path& file, std::string_view description,
                      const std::function<bool()>& is_previous_output) const;
};

}  // namespace lume::output
