#pragma once

#include "engine/media/stereo/stereo_frame_source.h"

namespace lume::media {

/// Returns the inputs for `path` if its names identify stereo or depth footage: a directory that contains `left` and
/// `right`, `color` and `depth`, or `stereo`, each a directory or a video; or MPO, JPS or PNS images.
[[nodiscard]] std::optional<StereoInputs> detect_stereo_inputs(const std::filesystem::path& path);

}  // namespace lume::media
