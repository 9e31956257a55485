#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/core/image.h"

namespace lume::media {

/// How an image packs two views. The half layouts compress each view by 2 along the split axis.
enum class StereoLayout { kSideBySide, kHalfSideBySide, kOverUnder, kHalfOverUnder };
inline constexpr std::array<std::string_view, 4> kStereoLayoutNames{"side-by-side", "half-side-by-side", "over-under",
                                                                    "half-over-under"};

/// Returns the layout whose halves correlate best, or nothing if neither pair correlates. Half layouts are inferred
/// from the aspect ratio: about 16:9 for side by side, above 1.3 for over and under.
[[nodiscard]] std::optional<StereoLayout> detect_stereo_layout(const Image<Rgb8>& image);

/// Returns the left or upper view first. Views of a half layout are stretched to their true aspect ratio.
[[nodiscard]] std::array<Image<Rgb8>, 2> split_stereo_image(const Image<Rgb8>& image, StereoLayout layout);

}  // namespace lume::media
