#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lume {

using Bytes = std::vector<std::uint8_t>;

/// Returns the content of `file`. Throws an Error that names `file` if it cannot be read.
[[nodiscard]] Bytes read_file(const std::filesystem::path& file);
/// Returns the first `max_byte_count` bytes of `file`, or all of it if it is shorter.
[[nodiscard]] Bytes read_file_prefix(const std::filesystem::path& file, std::size_t max_byte_count);

/// Returns the extension of `file` with its leading dot, such as ".jpg".
[[nodiscard]] std::string get_lower_case_extension(const std::filesystem::path& file);

/// Throws if `output` is the same file as one of `inputs`, through any path, symbolic link or hard link.
void require_distinct_from_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Writes a file atomically: an existing file at the target path is unchanged until commit(). Where the file system
/// supports O_TMPFILE, the content has no directory entry before then, so a killed process leaves no partial file.
/// Construct it before a long job to verify that the target is writable.
class PendingFile {
public:
    /// Creates missing parent directories. Throws if `target` is not writable or is not a regular file.
    explicit PendingFile(std::filesystem::path target);
    ~PendingFile();
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;

    [[nodiscard]] const std::filesystem::path& target() const { return target_; }
    /// The path of the uncommitted content, for libraries that open a file by name. It may be under /proc/self/fd, so
    /// do not rename it or use its parent directory.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void append(std::span<const std::uint8_t> bytes);
    /// Flushes the content to storage and renames it over the target.
    void commit();

private:
    std::filesystem::path target_;
    /// `target_` with symbolic links resolved.
    std::filesystem::path resolved_target_;
    /// A hidden file in the directory of `resolved_target_`, which commit() renames to it.
    std::filesystem::path staging_path_;
    std::filesystem::path path_;
    int descriptor_ = -1;
};

/// Writes `file` atomically, through a PendingFile.
void write_file(const std::filesystem::path& file, std::span<const std::uint8_t> bytes);
void write_file(const std::filesystem::path& file, std::string_view text);

}  // namespace lume
