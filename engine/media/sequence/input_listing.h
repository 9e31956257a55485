#pragma once

#include "engine/media/sequence/sequence_decoder.h"

namespace lume::media {

/// The files under the inputs, classified by name only. `image_files` and `video_files` are in natural order.
struct InputListing {
    /// Every file that is not a video or a sidecar. Its signature is checked later.
    std::vector<InputFile> image_files;
    std::vector<InputFile> video_files;
    std::vector<SkippedFile> skipped_files;
};

/// `extension` is in lower case and includes its dot.
[[nodiscard]] bool is_video_extension(const std::string& extension);
/// Whether `name` is a dot file, or a directory that an operating system or a NAS creates.
[[nodiscard]] bool is_hidden_filename(const std::string& name);

/// Lists `inputs`. The subdirectories of a directory that holds a sequence are skipped, since they usually contain
/// edits and exports. Any other directory, such as a memory card's root, is searched recursively.
[[nodiscard]] InputListing list_inputs(std::span<const std::filesystem::path> inputs);

}  // namespace lume::media
