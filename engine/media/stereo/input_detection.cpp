#include "engine/media/stereo/input_detection.h"

#include <algorithm>
#include <map>

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/media/file_type.h"
#include "engine/media/sequence/input_listing.h"

namespace lume::media {
namespace {

bool is_stereo_image(FileType type) {
    return type == FileType::kMpo || type == FileType::kJps || type == FileType::kPns;
}

}  // namespace

std::optional<StereoInputs> detect_stereo_inputs(const std::filesystem::path& path) {
    if (is_stereo_image(get_file_type(path))) return StereoInputs{.stereo = {path}};
    std::map<std::string, StereoInputs::Paths> streams_by_name;
    StereoInputs::Paths stereo_images;
    std::size_t other_file_count = 0;
    std::error_code ignored_error;
    for (const auto& entry : std::filesystem::directory_iterator(path, ignored_error)) {
        const std::filesystem::path& file = entry.path();
        const FileType type = get_file_type(file);
        if (is_hidden_filename(file.filename()) || type == FileType::kSidecar) continue;
        if (is_stereo_image(type)) {
            stereo_images.push_back(file);
        } else if (entry.is_directory(ignored_error) || is_video(type)) {
            streams_by_name[to_lower_case(file.stem().native())] = {file};
        } else {
            ++other_file_count;
        }
    }
    // A directory that holds an image sequence may have subdirectories of any name.
    if (other_file_count >= kMinSequenceLength) streams_by_name.clear();
    if (streams_by_name.contains("left") && streams_by_name.contains("right"))
        return StereoInputs{.left = streams_by_name["left"], .right = streams_by_name["right"]};
    for (const char* colour_name : {"color", "colour", "rgb"}) {
        if (streams_by_name.contains(colour_name) && streams_by_name.contains("depth"))
            return StereoInputs{.colour = streams_by_name[colour_name], .depth = streams_by_name["depth"]};
    }
    if (streams_by_name.contains("stereo")) return StereoInputs{.stereo = streams_by_name["stereo"]};
    // Stereo cameras may save a single-view JPEG beside each stereo image.
    if (stereo_images.empty() || other_file_count > stereo_images.size()) return std::nullopt;
    return StereoInputs{.stereo = other_file_count == 0 ? StereoInputs::Paths{path} : stereo_images};
}

}  // namespace lume::media
