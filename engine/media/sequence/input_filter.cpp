#include <cctype>
#include <format>
#include <tuple>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/media/sequence/image_file.h"

namespace lume::media {
namespace {

/// A RAW sequence does not displace JPEG versions whose longer side has at least this many pixels.
constexpr int kMinUsableJpegSide = 1000;
/// Smaller copies below this many pixels on the longer side are thumbnails, whatever their number.
constexpr int kThumbnailSideLimit = 640;
/// Only the largest name groups are considered as originals, which bounds the number of comparisons.
constexpr std::size_t kMaxOriginalGroupCount = 8;
/// From this many rejected copies, the kept file is not named, so that format_skipped_files() summarises them.
constexpr std::size_t kMinUnnamedCopyCount = 20;

/// The files that no filter has rejected yet.
using CandidateFiles = std::vector<ImageFile*>;

int get_long_side(const ImageFile* image_file) {
    return std::max(image_file->header.size.width, image_file->header.size.height);
}

/// Returns the path in lower case with # for each number, which the files of one sequence share.
std::string get_name_pattern(const ImageFile* image_file) {
    std::string pattern;
    for (const unsigned char character : image_file->file.path.native()) {
        const bool is_numeral = std::isdigit(character) != 0;
        if (!is_numeral || !pattern.ends_with('#'))
            pattern += is_numeral ? '#' : static_cast<char>(std::tolower(character));
    }
    return pattern;
}

/// Marks as skipped each file for which `check` throws an Error.
template <typename Check>
void check_files_in_parallel(const CandidateFiles& image_files, Check check) {
    parallel_for(static_cast<int>(image_files.size()), [&](int i) {
        try {
            check(*image_files[i]);
        } catch (const Error& error) {
            image_files[i]->mark_skipped(error);
        }
    });
}

template <typename Key>
auto group_files(const CandidateFiles& image_files, Key key) {
    std::map<decltype(key(image_files[0])), CandidateFiles> groups;
    for (ImageFile* image_file : image_files) groups[key(image_file)].push_back(image_file);
    return groups;
}

/// Decodes the files with an atypical trailer, if they are at most a quarter of all. A truncated file then takes no
/// position in the sequence, and does not displace a complete version of the same image.
void reject_truncated(const CandidateFiles& image_files) {
    const auto modal_trailer =
        find_mode(image_files, [](const ImageFile* image_file) { return image_file->trailer_bytes; });
    CandidateFiles suspects;
    std::ranges::copy_if(image_files, std::back_inserter(suspects),
                         [&](const ImageFile* image_file) { return image_file->trailer_bytes != modal_trailer; });
    if (4 * suspects.size() > image_files.size()) return;
    check_files_in_parallel(suspects, [](ImageFile& image_file) {
        image_file.format->decode(read_input_file(image_file.file.path), {.min_long_side = 1});
    });
}

/// Files with one name pattern, and their most frequent longer side in pixels.
struct NameGroup {
    CandidateFiles members;
    int long_side;
};

bool is_downscaled_copy(const NameGroup& small, const NameGroup& large) {
    const std::size_t count = large.members.size();
    if (2 * small.long_side > large.long_side || count < kMinSequenceLength || 3 * count < small.members.size())
        return false;
    if (large.members[0]->header.is_raw && small.long_side >= kMinUsableJpegSide) return false;
    const auto get_capture_time = [](const ImageFile* image_file) { return image_file->header.exif.clock_seconds; };
    const auto capture_time = get_capture_time(small.members[small.members.size() / 2]);
    if (capture_time && get_capture_time(large.members[0]))
        return std::ranges::count(large.members, capture_time, get_capture_time) > 0;
    return small.long_side < kThumbnailSideLimit ||
           20 * std::abs(std::ssize(small.members) - std::ssize(large.members)) <= std::ssize(large.members);
}

/// Thumbnails have a name pattern of their own, whereas frames keep theirs when the camera's resolution changes.
void reject_thumbnails(const CandidateFiles& image_files) {
    std::vector<NameGroup> name_groups;
    for (auto& [pattern, members] : group_files(image_files, get_name_pattern))
        name_groups.push_back({members, find_mode(members, get_long_side)});
    std::ranges::stable_sort(name_groups, std::greater(),
                             [](const NameGroup& name_group) { return name_group.members.size(); });
    for (const NameGroup& name_group : name_groups) {
        for (const NameGroup& other :
             std::span(name_groups).first(std::min<std::size_t>(name_groups.size(), kMaxOriginalGroupCount))) {
            if (!is_downscaled_copy(name_group, other)) continue;
            for (ImageFile* image_file : name_group.members) image_file->mark_skipped(SkipReason::kThumbnail);
        }
    }
}

/// RAW files decode slowly and differ in colour from the camera's JPEGs, so the two are never mixed. RAW is used only
/// if its files outnumber the others by more than 10 to 9.
void reject_raw_or_developed(const CandidateFiles& image_files) {
    const auto raw_count =
        std::ranges::count_if(image_files, [](const ImageFile* image_file) { return image_file->header.is_raw; });
    const bool use_raw = 9 * raw_count > 10 * (std::ssize(image_files) - raw_count);
    for (ImageFile* image_file : image_files) {
        if (image_file->header.is_raw == use_raw) continue;
        image_file->mark_skipped(use_raw ? SkipReason::kRawPreferred : SkipReason::kDevelopedPreferred);
    }
}

/// Keeps the file of each group with the most frequent name pattern, then the largest size, then the shortest name.
template <typename Groups>
void keep_one_per_group(const Groups& groups, const CandidateFiles& candidates, SkipReason reason) {
    if (groups.size() == candidates.size()) return;
    const bool names_kept_file = candidates.size() - groups.size() < kMinUnnamedCopyCount;
    const auto name_groups = group_files(candidates, get_name_pattern);
    const auto get_rank = [&](const ImageFile* image_file) {
        return std::tuple(name_groups.at(get_name_pattern(image_file)).size(), get_long_side(image_file),
                          -std::ssize(image_file->file.name));
    };
    for (const auto& [key, group] : groups) {
        const ImageFile* kept = *std::ranges::max_element(group, {}, get_rank);
        for (ImageFile* image_file : group) {
            if (image_file != kept) image_file->mark_skipped(reason, names_kept_file ? kept->file.name : "");
        }
    }
}

/// Keeps one of the files whose paths differ only in the extension.
void reject_alternate_formats(const CandidateFiles& image_files) {
    const auto get_path_without_extension = [](const ImageFile* image_file) {
        // A numeric suffix, as in "shot.001", is a frame number and not an extension.
        std::filesystem::path path = image_file->file.path;
        if (get_lower_case_extension(path).find_first_not_of(".0123456789") != std::string::npos)
            path.replace_extension();
        return path.string();
    };
    keep_one_per_group(group_files(image_files, get_path_without_extension), image_files,
                       SkipReason::kAlternateVersion);
}

/// Keeps one of the files that have the same stem and capture time.
void reject_copies_across_directories(const CandidateFiles& image_files) {
    // The times of a stopped clock do not identify frames.
    const auto time_groups =
        group_files(image_files, [](const ImageFile* image_file) { return image_file->header.exif.clock_seconds; });
    if (4 * time_groups.size() < image_files.size()) return;
    const auto get_time_and_stem = [](const ImageFile* image_file) {
        const auto& capture_time = image_file->header.exif.clock_seconds;
        return std::pair(capture_time, (capture_time ? image_file->file.path.stem() : image_file->file.path).string());
    };
    keep_one_per_group(group_files(image_files, get_time_and_stem), image_files, SkipReason::kAlternateVersion);
}

/// Keeps one of each set of identical files. Only files with equal prefix hashes are read in full.
void reject_duplicates(const CandidateFiles& image_files) {
    const auto get_content_hash = [](const ImageFile* image_file) { return image_file->content_hash; };
    CandidateFiles suspects;
    for (const auto& [key, group] : group_files(image_files, get_content_hash)) {
        if (group.size() > 1) suspects.insert(suspects.end(), group.begin(), group.end());
    }
    check_files_in_parallel(suspects, [](ImageFile& image_file) {
        image_file.content_hash = std::hash<std::string_view>()(as_string_view(read_input_file(image_file.file.path)));
    });
    keep_one_per_group(group_files(image_files, get_content_hash), image_files, SkipReason::kDuplicate);
}

/// Rejects files such as mask.png or latest.jpg if at least 4 in 5 are numbered, but not "a" in "a", "a (1)", "a (2)".
void reject_unnumbered(const CandidateFiles& image_files) {
    const auto is_numbered = [](const ImageFile* image_file) {
        return image_file->file.path.stem().string().find_first_of("0123456789") != std::string::npos;
    };
    if (5 * std::ranges::count_if(image_files, is_numbered) < 4 * std::ssize(image_files)) return;
    const std::string modal_pattern = find_mode(image_files, get_name_pattern);
    for (ImageFile* image_file : image_files) {
        const std::string pattern = get_name_pattern(image_file);
        if (is_numbered(image_file) || modal_pattern.starts_with(pattern.substr(0, pattern.rfind('.')))) continue;
        image_file->mark_skipped(SkipReason::kUnnumbered);
    }
}

}  // namespace

void filter_input_files(std::span<ImageFile> image_files) {
    CandidateFiles candidates;
    for (ImageFile& image_file : image_files) candidates.push_back(&image_file);
    for (const auto filter : {reject_truncated, reject_thumbnails, reject_raw_or_developed, reject_alternate_formats,
                              reject_copies_across_directories, reject_duplicates, reject_unnumbered}) {
        std::erase_if(candidates, [](const ImageFile* image_file) { return image_file->skipped.has_value(); });
        if (!candidates.empty()) filter(candidates);
    }
}

}  // namespace lume::media
