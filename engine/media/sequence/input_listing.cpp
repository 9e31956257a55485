#include "engine/media/sequence/input_listing.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/media/file_type.h"
#include "engine/media/metadata/natural_order.h"

namespace lume::media {
namespace {

namespace fs = std::filesystem;

/// Allows a RAW version and a sidecar for every frame.
constexpr int kMaxDirectoryEntryCount = 3 * kMaxFootageFrameCount;

void append_listing(InputListing& target, InputListing&& source) {
    target.image_files.append_range(source.image_files | std::views::as_rvalue);
    target.video_files.append_range(source.video_files | std::views::as_rvalue);
    target.skipped_files.append_range(source.skipped_files | std::views::as_rvalue);
}

/// Absolute and without a trailing separator.
fs::path to_normal_path(const fs::path& path) {
    std::error_code ignored_error;
    return (fs::absolute(path, ignored_error) / "").lexically_normal().parent_path();
}

/// The deepest directory above all `inputs`. File names are relative to it, since scenes and reports store them.
fs::path find_common_parent(std::span<const fs::path> inputs) {
    fs::path common_parent;
    for (const fs::path& input : inputs) {
        const fs::path parent = to_normal_path(input).parent_path();
        if (common_parent.empty()) common_parent = parent;
        const auto end = std::ranges::mismatch(parent, common_parent).in1;
        common_parent = std::ranges::fold_left(parent.begin(), end, fs::path(), std::divides());
    }
    return common_parent;
}

/// `directory.name` is the prefix of the listed names. `entry_count` accumulates over the recursion.
InputListing list_directory(const InputFile& directory, int& entry_count) {
    InputListing listing;
    std::vector<std::pair<std::string, InputListing>> subdirectories;
    std::size_t nested_image_count = 0;
    std::error_code error;
    for (fs::directory_iterator entry(directory.path, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (++entry_count > kMaxDirectoryEntryCount) {
            throw Error("{}: more than {} files; pass the directory that contains the frames", directory.path.string(),
                        kMaxDirectoryEntryCount);
        }
        const std::string name = entry->path().filename();
        InputFile file{entry->path(), directory.name + name};
        const FileType type = get_file_type(name);
        std::error_code ignored_error;
        if (is_hidden_filename(name)) {
            listing.skipped_files.push_back({file.name, SkipReason::kHidden});
        } else if (entry->is_directory(ignored_error) && !entry->is_symlink(ignored_error)) {
            subdirectories.emplace_back(file.name + '/', list_directory({file.path, file.name + '/'}, entry_count));
            nested_image_count += subdirectories.back().second.image_files.size();
        } else if (!entry->is_regular_file(ignored_error)) {
            listing.skipped_files.push_back({file.name, entry->is_directory(ignored_error)
                                                            ? SkipReason::kDirectoryLink
                                                            : SkipReason::kNotRegularFile});
        } else if (type == FileType::kSidecar) {
            listing.skipped_files.push_back({file.name, SkipReason::kSidecar});
        } else {
            (is_video(type) ? listing.video_files : listing.image_files).push_back(std::move(file));
        }
    }
    if (error)
        listing.skipped_files.push_back(
            {directory.name.empty() ? to_normal_path(directory.path).filename().string() : directory.name,
             SkipReason::kUnreadable, error.message()});

    const bool is_sequence =
        listing.image_files.size() >= kMinSequenceLength && 10 * listing.image_files.size() >= nested_image_count;
    if (!is_sequence && nested_image_count >= kMinSequenceLength) {
        for (const InputFile& file : listing.image_files)
            listing.skipped_files.push_back({file.name, SkipReason::kOutsideFrameDirectories});
        listing.image_files.clear();
    }
    for (auto& [name, sublisting] : subdirectories) {
        if (is_sequence) {
            listing.skipped_files.push_back({name, SkipReason::kSubdirectory});
            continue;
        }
        append_listing(listing, std::move(sublisting));
    }
    return listing;
}

}  // namespace

bool is_video_extension(const std::string& extension) {
    return is_video(parse_file_extension(extension));
}

bool is_hidden_filename(const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" || name == "$RECYCLE.BIN";
}

InputListing list_inputs(std::span<const fs::path> inputs) {
    const fs::path common_parent = find_common_parent(inputs);
    InputListing listing;
    int entry_count = 0;
    for (const fs::path& input : inputs) {
        std::error_code error;
        const fs::file_status status = fs::status(input, error);
        if (error) throw Error("{}: cannot read: {}", input.string(), error.message());
        if (fs::is_other(status)) throw Error("{}: not a regular file or a directory", input.string());
        const fs::path path = input.lexically_normal() == "." ? fs::current_path() : input;
        if (!fs::is_directory(status)) {
            // A shell wildcard also matches sidecars.
            const FileType type = get_file_type(path);
            if (inputs.size() > 1 && type == FileType::kSidecar) {
                listing.skipped_files.push_back({path.filename(), SkipReason::kSidecar});
            } else {
                (is_video(type) ? listing.video_files : listing.image_files).push_back({path, path.filename()});
            }
            continue;
        }
        const std::string name_prefix =
            inputs.size() > 1 ? (to_normal_path(input).lexically_relative(common_parent) / "").string() : "";
        append_listing(listing, list_directory({path, name_prefix}, entry_count));
    }
    const auto get_path = [](const InputFile& file) -> const std::string& { return file.path.native(); };
    for (std::vector<InputFile>* files : {&listing.image_files, &listing.video_files}) {
        std::ranges::sort(*files, is_natural_less, get_path);
        files->erase(std::ranges::unique(*files, {}, get_path).begin(), files->end());
    }
    return listing;
}

}  // namespace lume::media
