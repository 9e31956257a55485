#pragma once

#include "engine/media/stereo/indexed_sequence.h"

namespace lume::media {

/// Returns the files in `inputs`, and the PNG, PNM, BMP, TGA and Radiance files in its directories, in natural order.
[[nodiscard]] std::vector<std::filesystem::path> list_mask_files(std::span<const std::filesystem::path> inputs);

/// Decodes each depth file once, and reports the damaged ones as notes. Throws unless the others have at least 16 bits
/// and the aspect ratio of `colour_size`.
[[nodiscard]] SequenceFileNames validate_depth_files(std::span<const std::filesystem::path> inputs, Size colour_size,
                                                     Progress& progress);

/// Nearest-neighbour resampling: averaging depths across a silhouette would create a surface that does not exist.
[[nodiscard]] Image<float> resample_depth_map(const Image<float>& depth, Size size);

}  // namespace lume::media
