#pragma once

#include "engine/media/image/image_io.h"

namespace lume::media {

enum class TransferFunction { kStandard, kHybridLogGamma, kPerceptualQuantiser };
enum class ColourPrimaries { kBt709, kDisplayP3, kBt2020 };

/// Converts wide-gamut or HDR video to sRGB. HDR reference white (203 cd/m², ITU-R BT.2408) maps close to white, and
/// brighter values are compressed. The tone curve is the same for every frame.
[[nodiscard]] Image<Rgb8> convert_wide_gamut_to_srgb(const Image<Rgb16>& encoded, TransferFunction transfer,
                                                     ColourPrimaries primaries);

}  // namespace lume::media
