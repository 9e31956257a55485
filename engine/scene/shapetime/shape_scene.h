#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "engine/core/image.h"
#include "engine/scene/scene_origin.h"
#include "engine/settings/shape_settings.h"

namespace lume::scene {

/// Maximum total over all layers and views: 1 GiB in memory.
inline constexpr std::size_t kMaxShapeTexels = std::size_t{1} << 27;

/// The index of the layer shown at each pixel.
using LayerAssignment = Image<std::uint8_t>;

/// One frame of the sequence in one view.
struct ShapeLayer {
    /// The alpha of subject pixels. A lower alpha ranks the layer as a source of background at that pixel. It is lowest
    /// adjacent to the layer's own subject, next lowest in the subject's shadow, and highest where the colour deviates
    /// from that of the other layers.
    static constexpr std::uint8_t kSubjectAlpha = 255;
    /// The `sigma` code of a pixel without a disparity measurement.
    static constexpr std::uint8_t kUnknownSigmaCode = 255;

    /// The colour as captured, before `gain`. See kSubjectAlpha for the alpha channel.
    Image<Rgba8> image;
    /// Codes for ShapeScene::decode_disparity(). Larger values are nearer to the camera.
    Image<std::uint16_t> disparity;
    /// Standard deviation of the disparity, as codes for decode_sigma().
    Image<std::uint8_t> sigma;
    /// Factor on the sRGB-encoded `image` that matches the exposure and white balance of the other layers.
    glm::vec3 gain{1};

    /// Returns a mask that is 255 on the subject and 0 elsewhere.
    [[nodiscard]] Image<std::uint8_t> extract_subject_mask() const {
        return map_pixels(image, [](Rgba8 pixel) -> std::uint8_t { return pixel.a == kSubjectAlpha ? 255 : 0; });
    }
};

/// Returns the standard deviation in pixels, 2^(code / 4 - 6), or infinity for kUnknownSigmaCode.
[[nodiscard]] inline float decode_sigma(std::uint8_t code) {
    if (code == ShapeLayer::kUnknownSigmaCode) return std::numeric_limits<float>::infinity();
    return std::exp2(static_cast<float>(code) / 4 - 6);
}

struct ShapeView {
    std::vector<ShapeLayer> layers;
    /// The assignments with all layers enabled, indexed by settings::ShapeOrder.
    std::array<LayerAssignment, 2> assignments;
};

/// Layer assignments, indexed by view and then by settings::ShapeOrder.
using ShapeSolution = std::vector<std::array<LayerAssignment, 2>>;
/// Returns the solution for a layer arrangement, or null if it has not been computed yet.
using ShapeSolutionProvider = std::function<std::shared_ptr<const ShapeSolution>(const settings::LayerArrangement&)>;

/// The input frame of a layer.
struct LayerSource {
    /// Zero-based index in the input sequence.
    int frame_index = 0;
    std::string name;
};

/// A shape-time photograph (Freeman & Zhang 2002), with the data needed to recompute its layer assignments.
struct ShapeScene {
    /// The left view and, optionally, the right view, which is rectified so that its rows align with the left view's.
    std::vector<ShapeView> views;
    std::vector<LayerSource> sources;
    /// The disparity of code 0, and the disparity difference between consecutive codes, in pixels.
    float disparity_origin = 0;
    float disparity_step = 1;
    /// The subject's extent from back to front, in pixels of disparity. It is the unit of the layers' depth offsets.
    float subject_disparity_range = 1;
    /// The subject's median disparity, in pixels.
    float subject_disparity = 0;
    /// The decrease in depth, in pixel widths, per pixel of disparity, used to compute normals. The value is nominal,
    /// since the cameras are not calibrated.
    float depth_per_disparity = 1;
    SceneOrigin origin;

    [[nodiscard]] Size size() const { return views[0].layers[0].image.size(); }
    /// Each view has one layer per frame.
    [[nodiscard]] int frame_count() const { return static_cast<int>(sources.size()); }
    /// Returns the disparity in pixels.
    [[nodiscard]] float decode_disparity(std::uint16_t code) const {
        return disparity_origin + disparity_step * static_cast<float>(code);
    }
};

}  // namespace lume::scene
