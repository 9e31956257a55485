#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>

namespace lume::exporting {

/// Replaces the last %d or %0Nd in the file name of `pattern` by `number`. Returns nullopt if the name has neither.
/// Any other percent sign is literal text.
[[nodiscard]] std::optional<std::filesystem::path> expand_sequence_pattern(std::filesystem::path pattern, int number);

/// Stages an image sequence in a hidden directory until commit(), if it would replace any file. Otherwise each file is
/// written directly to its final path.
class PendingSequence {
public:
    /// `files` are the final paths, in one directory, and must outlive this object.
    explicit PendingSequence(std::span<const std::filesystem::path> files);
    ~PendingSequence();
    PendingSequence(const PendingSequence&) = delete;
    PendingSequence& operator=(const PendingSequence&) = delete;

    /// The path at which the caller writes the content of `files[index]`.
    [[nodiscard]] std::filesystem::path get_write_path(std::size_t index) const;
    /// Moves the staged files to their final paths.
    void commit() const;

private:
    std::span<const std::filesystem::path> files_;
    /// Empty if the files are written directly.
    std::filesystem::path staging_directory_;
};

}  // namespace lume::exporting
