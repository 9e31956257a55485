#include "analysis/timelapse/sun_path/shading_pattern.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>

#include "analysis/timelapse/encode/srgb_codes.h"

namespace lume::timelapse {

ShadingPattern compute_shading_pattern(std::span<const Rgb8> samples, const ShadingPatternOptions& options) {
    ShadingPattern pattern;
    for (const Rgb8 colour : samples | std::views::stride(options.pixel_stride))
        pattern.push_back(std::log(average_channels(to_linear(colour)) + options.intensity_offset));
    const float mean = std::reduce(pattern.begin(), pattern.end()) / static_cast<float>(pattern.size());
    for (float& value : pattern) value -= mean;
    return pattern;
}

float compute_pattern_distance(const ShadingPattern& a, const ShadingPattern& b) {
    const auto square_difference = [](float x, float y) { return (x - y) * (x - y); };
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(), square_difference) /
           static_cast<float>(a.size());
}

}  // namespace lume::timelapse
