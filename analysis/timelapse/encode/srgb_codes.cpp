#include "analysis/timelapse/encode/srgb_codes.h"

#include "engine/math/statistics.h"
#include "shaders/shared/colour.h"

namespace lume::timelapse {

const std::array<float, kSrgbCodeCount>& get_srgb_to_linear_table() {
    static const auto table = [] {
        std::array<float, kSrgbCodeCount> values{};
        for (int code = 0; code < kSrgbCodeCount; ++code)
            values[code] = shared::linear_from_srgb(static_cast<float>(code) / 255);
        return values;
    }();
    return table;
}

Rgb8 quantise_to_rgb8(glm::vec3 colour) {
    return {glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F};
}

glm::vec3 compute_colour_quantile(std::span<const glm::vec3> colours, double fraction) {
    glm::vec3 quantile;
    for (int c = 0; c < 3; ++c)
        quantile[c] = math::compute_quantile(
            math::transform_to_vector(colours, [&](glm::vec3 colour) { return colour[c]; }), fraction);
    return quantile;
}

}  // namespace lume::timelapse
