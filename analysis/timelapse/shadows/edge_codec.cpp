#include "analysis/timelapse/shadows/edge_codec.h"

#include <algorithm>
#include <cmath>

#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::timelapse {

const EdgeCodec::WidthTable EdgeCodec::kWidthSteps = [] {
    WidthTable widths{};
    for (unsigned code = 0; code <= kWidthMask; ++code)
        widths[code] = shared::decode_edge_width(glm::vec4(static_cast<float>(code))).x;
    return widths;
}();

EdgeCodec::EdgeCodec(std::size_t bin_count, const EdgeCodecOptions& options)
    : quantum_steps_(
          std::clamp(std::round(shared::kShadowStepsPerSpan / options.quanta_per_bin / static_cast<float>(bin_count)),
                     1.0F, options.max_quantum_steps)),
      min_width_steps_(options.min_width_quanta * quantum_steps_) {}

unsigned EdgeCodec::encode(float time_steps, float width_steps) const {
    constexpr float kMaxFiniteSteps = 1e5F;
    if (std::abs(time_steps) > kMaxFiniteSteps) return time_steps < 0 ? 0 : scene::kUnusedEdgeCode;
    const float width = std::max(width_steps, min_width_steps_);
    // Selects the nearest width on a logarithmic scale.
    unsigned width_code = 0;
    while (width_code < kWidthMask && kWidthSteps[width_code] * kWidthSteps[width_code + 1] < width * width)
        ++width_code;
    const float time =
        std::clamp(std::round(time_steps / quantum_steps_) * quantum_steps_, 1.0F, shared::kShadowStepsPerSpan - 1);
    return static_cast<unsigned>(time) << kWidthBits | width_code;
}

}  // namespace lume::timelapse
