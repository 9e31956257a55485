#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "analysis/shapetime/rgbd_frame.h"
#include "engine/scene/shapetime/shape_scene.h"

namespace lume::shapetime {

/// A visible layer, which is one label of the layer assignment. `pixel` is a row-major pixel index.
struct CandidateLayer {
    const scene::ShapeLayer* layer = nullptr;
    /// The index in ShapeView::layers.
    std::uint8_t layer_index = 0;
    /// The disparity between successive disparity codes.
    float disparity_step_px = 1;
    /// Added to the layer's disparity; a positive offset moves it toward the camera.
    float disparity_offset_px = 0;

    [[nodiscard]] bool is_subject(std::size_t pixel) const {
        return layer->image[pixel].a == scene::ShapeLayer::kSubjectAlpha;
    }
    /// In pixels, relative to ShapeScene::disparity_origin.
    [[nodiscard]] float get_disparity(std::size_t pixel) const {
        return disparity_step_px * static_cast<float>(layer->disparity[pixel]) + disparity_offset_px;
    }
    /// In pixels; infinite where the depth is unmeasured.
    [[nodiscard]] float get_sigma(std::size_t pixel) const { return kSigmaTable[layer->sigma[pixel]]; }
    /// sRGB codes at the common exposure.
    [[nodiscard]] glm::vec3 get_colour(std::size_t pixel) const { return glm::vec3(layer->image[pixel]) * layer->gain; }

private:
    static inline const auto kSigmaTable = [] noexcept {
        std::array<float, kByteValueCount> sigmas{};
        for (int code = 0; code < kByteValueCount; ++code)
            sigmas[code] = scene::decode_sigma(static_cast<std::uint8_t>(code));
        return sigmas;
    }();
};

/// The weights and disparity thresholds of one scene, derived from its resolution and its subjects' depth range.
struct LabelingScales {
    /// Converts -log probability to unary cost.
    float cost_per_nat = 0;
    /// The unary cost of a measured subject that is certainly not the nearest.
    float max_front_cost = 0;
    /// The lower bound on sigma. Surfaces closer in disparity than this are tied, and one should get the whole area.
    float tie_px = 0;
    /// The smallest disparity step that counts as an occlusion boundary.
    float occlusion_step_px = 0;
};

/// The inputs of a layer assignment. Both spans are indexed by label.
struct LabelingProblem {
    std::span<const CandidateLayer> candidates;
    std::span<const Mask> unary_costs;
    LabelingScales scales;

    [[nodiscard]] Size size() const { return unary_costs[0].size(); }
};

}  // namespace lume::shapetime
