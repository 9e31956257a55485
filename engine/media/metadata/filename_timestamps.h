#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lume::media {

/// Returns the indices of `paths`, which are in natural order, with counter roll-over undone: IMG_9999 precedes
/// IMG_0001.
[[nodiscard]] std::vector<int> sort_by_filename_counter(std::span<const std::string> paths);

/// Whether both paths have the same directory and prefix, and the counter of `second` follows that of `first`.
[[nodiscard]] bool has_consecutive_counter(const std::string& first, const std::string& second);

struct FilenameTimestamps {
    /// Seconds since 1970 for each path. All are unset unless most names contain a time.
    std::vector<std::optional<double>> seconds;
    /// False if day and month are interchangeable, as in 03-04-2024.
    bool is_date_unambiguous = true;
    /// Whether the names are Unix times.
    bool is_utc = false;
};

/// Parses all `paths` in one format: year first, else day or month first, else Unix time.
[[nodiscard]] FilenameTimestamps parse_filename_timestamps(std::span<const std::string> paths);

}  // namespace lume::media
