#pragma once

#include <filesystem>

#include "analysis/shapetime/rgbd_frame.h"

namespace lume::shapetime {

/// Reads a user-supplied mask and resizes it to `size`. Returns 255 on the subject, else 0. The subject is the opaque
/// part of an image that has transparency, and otherwise the bright part. Throws Error if the aspect ratio differs.
[[nodiscard]] Mask read_subject_mask(const std::filesystem::path& path, Size size);

}  // namespace lume::shapetime
