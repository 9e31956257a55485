#include "analysis/shapetime/mask_files.h"

#include <algorithm>

#include "analysis/common/opencv_view.h"
#include "engine/core/error.h"
#include "engine/media/image/image_io.h"
#include "engine/media/sequence/frame_source.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

Mask read_subject_mask(const std::filesystem::path& path, Size size) {
    constexpr std::uint8_t kHalfOpaque = 128;
    const Image<Rgba8> image = media::read_image_with_alpha(path);
    if (!media::has_same_aspect_ratio(image.size(), size)) {
        throw Error("{}: the mask is {}x{}, but the left view is {}x{}", path.string(), image.width(), image.height(),
                    size.width, size.height);
    }
    const bool has_transparency =
        std::ranges::any_of(image.pixels(), [](Rgba8 pixel) { return pixel.a < kHalfOpaque; });
    const auto get_level = [&](Rgba8 pixel) {
        return has_transparency ? pixel.a : std::max({pixel.r, pixel.g, pixel.b});
    };
    Mask mask = analysis::resize_image(map_pixels(image, get_level), size);
    // The threshold is relative, since segmentation tools mark the subject with either 1 or 255.
    const int threshold = std::ranges::max(mask.pixels()) / 2;
    for (std::uint8_t& value : mask.pixels()) value = value > threshold ? scene::ShapeLayer::kSubjectAlpha : 0;
    return mask;
}

}  // namespace lume::shapetime
