#include "viewer/export/image_sequence.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <string>
#include <string_view>

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "viewer/project/user_data/user_paths.h"

namespace lume::exporting {

std::optional<std::filesystem::path> expand_sequence_pattern(std::filesystem::path pattern, int number) {
    std::string name = pattern.filename().string();
    for (std::size_t start = name.size(); start-- > 0;) {
        const std::size_t end = name.find_first_not_of("0123456789", start + 1);
        if (name[start] != '%' || end == std::string::npos || name[end] != 'd') continue;
        const std::string_view width_field = std::string_view(name).substr(start + 1, end - start - 1);
        if (width_field.size() > 2 || (!width_field.empty() && width_field.front() != '0')) continue;
        const int digit_count = std::max(try_parse_number<int>(width_field).value_or(0), 1);
        name.replace(start, end + 1 - start, std::format("{:0{}}", number, digit_count));
        return pattern.replace_filename(name);
    }
    return std::nullopt;
}

PendingSequence::PendingSequence(std::span<const std::filesystem::path> files) : files_(files) {
    if (files.size() < 2 || std::ranges::none_of(files, [](const auto& file) { return exists(file); })) return;
    // Throws before any rendering if a file cannot be replaced.
    for (const auto& file : files) static_cast<void>(PendingFile(file));
    // Other nodes of a render farm may write to this directory with the same PID, but not from the same first frame.
    staging_directory_ = project::find_unused_path(files[0].parent_path() /
                                                   std::format(".{}-{}.part", files[0].stem().string(), getpid()));
}

PendingSequence::~PendingSequence() {
    std::error_code ignored;
    if (!staging_directory_.empty()) std::filesystem::remove_all(staging_directory_, ignored);
}

std::filesystem::path PendingSequence::get_write_path(std::size_t index) const {
    return staging_directory_.empty() ? files_[index] : staging_directory_ / files_[index].filename();
}

void PendingSequence::commit() const {
    if (staging_directory_.empty()) return;
    for (std::size_t index = 0; index < files_.size(); ++index)
        std::filesystem::rename(get_write_path(index), files_[index]);
}

}  // namespace lume::exporting
