#include "engine/media/file_type.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/core/files.h"

namespace lume::media {

FileType parse_file_extension(std::string_view extension) {
    static const std::vector<std::pair<FileType, std::vector<std::string_view>>> extensions_by_type{
        {FileType::kJpeg, {".jpg", ".jpeg", ".jpe"}},
        {FileType::kPng, {".png"}},
        {FileType::kPfm, {".pfm"}},
        {FileType::kBmp, {".bmp"}},
        {FileType::kTga, {".tga"}},
        {FileType::kPnm, {".pnm", ".pgm", ".ppm"}},
        {FileType::kRadiance, {".hdr", ".pic"}},
        {FileType::kMpo, {".mpo"}},
        {FileType::kJps, {".jps"}},
        {FileType::kPns, {".pns"}},
        {FileType::kMp4, {".mp4", ".m4v"}},
        {FileType::kQuickTime, {".mov"}},
        {FileType::kMatroska, {".mkv"}},
        {FileType::kOtherVideo,
         {".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".mxf", ".dv", ".3gp",
          ".h264", ".y4m"}},
        {FileType::kSidecar,
         {".xmp", ".aae", ".thm", ".lrv", ".lrf", ".pp3", ".dop", ".srt", ".txt", ".json", ".xml", ".csv", ".log",
          ".ini", ".db", ".md", ".html", ".lume"}},
    };
    for (const auto& [type, extensions] : extensions_by_type) {
        if (std::ranges::contains(extensions, extension)) return type;
    }
    return FileType::kOther;
}

FileType get_file_type(const std::filesystem::path& file) {
    return parse_file_extension(get_lower_case_extension(file));
}

bool is_video(FileType type) {
    using enum FileType;
    return type == kMp4 || type == kQuickTime || type == kMatroska || type == kOtherVideo;
}

}  // namespace lume::media
