#include "engine/media/video/wide_gamut.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/mat3x3.hpp>

#include "shaders/shared/colour.h"

namespace lume::media {
namespace {

constexpr int kLookupTableSize = 4096;
constexpr float kReferenceWhiteNits = 203;
/// Linear HDR values above this fraction of reference white are compressed toward 1.
constexpr float kToneMapKnee = 0.7F;

template <typename Function>
auto build_lookup_table(Function function) {
    std::array<decltype(function(0.0F)), kLookupTableSize> table{};
    for (int i = 0; i < kLookupTableSize; ++i) table[i] = function(static_cast<float>(i) / (kLookupTableSize - 1));
    return table;
}

/// ITU-R BT.2100, tables 4 and 5. Returns display light relative to reference white for PQ, and scene light from 0 to 1
/// for HLG.
float decode_transfer_function(float encoded, TransferFunction transfer) {
    if (transfer == TransferFunction::kStandard) return shared::linear_from_srgb(encoded);
    if (transfer == TransferFunction::kHybridLogGamma) {
        return encoded <= 0.5F ? encoded * encoded / 3
                               : (std::exp((encoded - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
    }
    const float root = std::pow(encoded, 1 / 78.84375F);
    return 10000 / kReferenceWhiteNits *
           std::pow(std::max(root - 0.8359375F, 0.0F) / (18.8515625F - 18.6875F * root), 1 / 0.1593017578F);
}

/// Returns the matrix from linear RGB in `primaries` to linear BT.709. The literals are column-major.
glm::mat3 get_bt709_from_primaries(ColourPrimaries primaries) {
    if (primaries == ColourPrimaries::kBt709) return glm::mat3(1);
    if (primaries == ColourPrimaries::kDisplayP3)
        return {1.2249, -0.0421, -0.0196, -0.2249, 1.0421, -0.0786, 0, 0, 1.0983};
    return {1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187};
}

}  // namespace

Image<Rgb8> convert_wide_gamut_to_srgb(const Image<Rgb16>& encoded, TransferFunction transfer,
                                       ColourPrimaries primaries) {
    const auto linear_table =
        build_lookup_table([&](float value) { return decode_transfer_function(value, transfer); });
    // Both tables are indexed by the square root of linear light, which is nearly perceptually uniform.
    static const auto srgb_table = build_lookup_table(
        [](float root) { return static_cast<std::uint8_t>(std::lround(255 * shared::srgb_from_linear(root * root))); });
    // The HLG OOTF for the nominal display of 1000 cd/m², whose system gamma is 1.2.
    static const auto hlg_gain_table =
        build_lookup_table([](float root) { return 1000 / kReferenceWhiteNits * std::pow(root, 0.4F); });
    const auto to_table_index = [](float linear) {
        return static_cast<int>(std::sqrt(std::min(std::max(linear, 0.0F), 1.0F)) * (kLookupTableSize - 1));
    };
    const glm::mat3 matrix = get_bt709_from_primaries(primaries);
    return map_pixels(encoded, [&](Rgb16 pixel) {
        glm::vec3 linear =
            matrix * glm::vec3(linear_table[pixel.r >> 4], linear_table[pixel.g >> 4], linear_table[pixel.b >> 4]);
        if (transfer == TransferFunction::kHybridLogGamma)
            linear *= hlg_gain_table[to_table_index(shared::luminance(linear))];
        const float excess = std::max({linear.r, linear.g, linear.b}) - kToneMapKnee;
        if (transfer != TransferFunction::kStandard && excess > 0)
            linear *= (kToneMapKnee + excess / (1 + excess / (1 - kToneMapKnee))) / (kToneMapKnee + excess);
        return Rgb8(srgb_table[to_table_index(linear.r)], srgb_table[to_table_index(linear.g)],
                    srgb_table[to_table_index(linear.b)]);
    });
}

}  // namespace lume::media
