#include "viewer/project/origin/footage_origin.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/metadata/content_hash.h"
#include "engine/media/metadata/output_marker.h"
#include "engine/media/sequence/input_listing.h"
#include "engine/scene/container/archive.h"
#include "engine/scene/container/manifest_origin.h"

namespace lume::project {
namespace {

std::vector<std::uint64_t> hash_each_file(std::span<const std::filesystem::path> files) {
    std::vector<std::uint64_t> hashes(files.size());
    parallel_for(static_cast<int>(files.size()),
                 [&](int index) { hashes[index] = media::hash_file_samples(files[index]); });
    return hashes;
}

/// Independent of the order of `files`, which depends on their names.
std::uint64_t hash_file_set(std::span<const std::filesystem::path> files) {
    std::vector<std::uint64_t> hashes = hash_each_file(files);
    std::ranges::sort(hashes);
    return std::ranges::fold_left(hashes, media::kFnvOffsetBasis, media::combine_hashes);
}

std::vector<std::filesystem::path> list_stereo_files(const media::StereoInputs& inputs) {
    std::vector<std::filesystem::path> files;
    for (const auto* paths : {&inputs.left, &inputs.right, &inputs.stereo, &inputs.colour, &inputs.depth}) {
        const media::InputListing listing = media::list_inputs(*paths);
        for (const media::InputFile& file : listing.image_files) files.push_back(file.path);
        for (const media::InputFile& file : listing.video_files) files.push_back(file.path);
    }
    return files;
}

/// Everything but the frame IDs.
scene::SceneOrigin identify_files(std::span<const std::filesystem::path> files) {
    scene::SceneOrigin origin{.fingerprint = hash_file_set(files)};
    for (const std::filesystem::path& file : files) {
        if (const auto marker = media::read_output_marker(file)) origin.marker_checksums.push_back(marker->checksum);
    }
    std::ranges::sort(origin.marker_checksums);
    return origin;
}

}  // namespace

std::uint64_t compute_fingerprint(const media::FrameSource& footage) {
    return hash_file_set(footage.list_files());
}

std::uint64_t compute_fingerprint(const media::StereoInputs& inputs) {
    return hash_file_set(list_stereo_files(inputs));
}

scene::SceneOrigin compute_origin(const media::FrameSource& footage) {
    const std::span<const std::filesystem::path> frame_files = footage.get_frame_files();
    scene::SceneOrigin origin = identify_files(footage.list_files());
    const bool is_video = !frame_files.empty() && frame_files.front().empty();
    if (!is_video) {
        origin.frame_ids = hash_each_file(frame_files);
        return origin;
    }
    for (std::size_t index = 0; index < frame_files.size(); ++index)
        origin.frame_ids.push_back(media::combine_hashes(origin.fingerprint, index));
    return origin;
}

scene::SceneOrigin compute_origin(const media::StereoInputs& inputs, const scene::ShapeScene& scene) {
    scene::SceneOrigin origin = identify_files(list_stereo_files(inputs));
    for (const scene::LayerSource& source : scene.sources)
        origin.frame_ids.push_back(media::combine_hashes(origin.fingerprint, source.frame_index));
    return origin;
}

scene::SceneOrigin read_origin(const std::filesystem::path& file) try {
    return scene::read_manifest_origin(nlohmann::json::parse(scene::read_archive_part(file, scene::kManifestPart)));
} catch (const Error&) {
    return {};
} catch (const nlohmann::json::exception&) {
    return {};
}

bool is_scene_of_footage(const std::filesystem::path& file, std::uint64_t fingerprint) {
    const scene::SceneOrigin origin = read_origin(file);
    return !origin.empty() && origin.fingerprint == fingerprint;
}

}  // namespace lume::project
