#include "analysis/timelapse/sky/static_edges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <optional>
#include <ranges>
#include <vector>

#include "analysis/timelapse/encode/srgb_codes.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// The linear indices of the two pixels of a central difference.
using PixelPair = std::array<int, 2>;

/// A maximum of the mean image's gradient along the x or y axis.
struct EdgePixel {
    int pixel = 0;
    /// Across the edge, and across its side of larger gradient.
    PixelPair centre{};
    PixelPair side{};
    /// Projects a colour difference onto the mean gradient's colour direction, as an RMS gradient per pixel.
    glm::vec3 projection{};

    [[nodiscard]] float measure_gradient(const LogColourImage& image, PixelPair pair) const {
        return glm::dot(image[pair[1]] - image[pair[0]], projection);
    }
    [[nodiscard]] float measure_prominence(const LogColourImage& image) const {
        return measure_gradient(image, centre) - std::max(measure_gradient(image, side), 0.0F);
    }
};

std::optional<EdgePixel> find_edge_pixel(const LogColourImage& mean, glm::ivec2 position, int side_radius_pixels) {
    const auto get_index = [&](glm::ivec2 point) {
        return std::clamp(point.y, 0, mean.height() - 1) * mean.width() + std::clamp(point.x, 0, mean.width() - 1);
    };
    const auto get_pair = [&](glm::ivec2 axis, int offset) {
        return PixelPair{get_index(position + (offset - 1) * axis), get_index(position + (offset + 1) * axis)};
    };
    const auto measure_squared_difference = [&](glm::ivec2 axis, int offset) {
        const auto [first, second] = get_pair(axis, offset);
        const glm::vec3 difference = mean[second] - mean[first];
        return glm::dot(difference, difference);
    };
    const float horizontal = measure_squared_difference({1, 0}, 0);
    const float vertical = measure_squared_difference({0, 1}, 0);
    const glm::ivec2 axis = vertical > horizontal ? glm::ivec2(0, 1) : glm::ivec2(1, 0);
    const float peak = std::max(horizontal, vertical);
    if (peak <= measure_squared_difference(axis, -1) || peak < measure_squared_difference(axis, 1)) return std::nullopt;

    EdgePixel edge{.pixel = get_index(position), .centre = get_pair(axis, 0)};
    edge.projection = (mean[edge.centre[1]] - mean[edge.centre[0]]) / (2 * std::sqrt(3 * peak));
    const auto get_gradient = [&](PixelPair pair) { return edge.measure_gradient(mean, pair); };
    // The minimum on each side keeps a second edge nearby from hiding this one.
    const auto find_valley = [&](int sign) {
        return std::ranges::min(std::views::iota(1, side_radius_pixels + 1) |
                                    std::views::transform([&](int offset) { return get_pair(axis, sign * offset); }),
                                {}, get_gradient);
    };
    edge.side = std::ranges::max({find_valley(-1), find_valley(1)}, {}, get_gradient);
    return edge;
}

float compute_consistency(std::span<const float> prominences, float noise_floor, float variation_weight) {
    const auto count = static_cast<float>(prominences.size());
    float sum = 0;
    float square_sum = 0;
    for (const float prominence : prominences) {
        sum += prominence;
        square_sum += prominence * prominence;
    }
    const float deviation = std::sqrt(std::max(square_sum - sum * sum / count, 0.0F) / count);
    const float scale = noise_floor + variation_weight * deviation;
    float consistency = 0;
    for (const float prominence : prominences) consistency += prominence / (std::abs(prominence) + scale);
    return consistency / count;
}

/// The RMS over the channels of the gradient along x and along y, per pixel. 0 on the image's border.
Image<glm::vec2> compute_gradient_magnitudes(const LogColourImage& frame) {
    Image<glm::vec2> magnitudes(frame.size());
    for (int y = 1; y + 1 < frame.height(); ++y) {
        for (int x = 1; x + 1 < frame.width(); ++x) {
            const glm::vec3 dx = frame(x + 1, y) - frame(x - 1, y);
            const glm::vec3 dy = frame(x, y + 1) - frame(x, y - 1);
            magnitudes(x, y) = glm::sqrt(glm::vec2(average_channels(dx * dx), average_channels(dy * dy))) / 2.0F;
        }
    }
    return magnitudes;
}

}  // namespace

Image<float> measure_edge_consistency(std::span<const LogColourImage> frames, const LogColourImage& mean,
                                      const Image<std::uint8_t>& sky_seeds, const StaticEdgeOptions& options) {
    std::vector<std::vector<EdgePixel>> rows(mean.height());
    parallel_for(mean.height(), [&](int y) {
        for (int x = 0; x < mean.width(); ++x) {
            if (const auto edge = find_edge_pixel(mean, {x, y}, options.side_radius_pixels)) rows[y].push_back(*edge);
        }
    });
    std::vector<float> sky_prominences;
    for (const std::vector<EdgePixel>& row : rows) {
        for (const EdgePixel& edge : row) {
            if (sky_seeds[edge.pixel] != 0) sky_prominences.push_back(edge.measure_prominence(mean));
        }
    }
    const float noise_floor =
        std::clamp(options.noise_gain * math::compute_quantile(sky_prominences, options.noise_quantile),
                   options.min_noise_floor, options.max_noise_floor);

    Image<float> consistency(mean.size());
    parallel_for(mean.height(), [&](int y) {
        std::vector<float> prominences(frames.size());
        for (const EdgePixel& edge : rows[y]) {
            for (std::size_t i = 0; i < frames.size(); ++i) prominences[i] = edge.measure_prominence(frames[i]);
            consistency[edge.pixel] = compute_consistency(prominences, noise_floor, options.variation_weight);
        }
    });
    return consistency;
}

Image<float> measure_outline_consistency(std::span<const LogColourImage> frames, const StaticEdgeOptions& options) {
    const Size size = frames.front().size();
    std::vector<Image<glm::vec2>> magnitudes(frames.size());
    parallel_for(static_cast<int>(frames.size()),
                 [&](int i) { magnitudes[i] = compute_gradient_magnitudes(frames[i]); });
    Image<glm::vec2> sums(size);
    for (const Image<glm::vec2>& frame : magnitudes) {
        for (std::size_t pixel = 0; pixel < size.area(); ++pixel) sums[pixel] += frame[pixel];
    }
    Image<float> consistency(size);
    const int radius = options.side_radius_pixels;
    parallel_for(std::max(size.height - 2 * radius, 0), [&](int row) {
        std::vector<float> prominences(frames.size());
        for (int x = radius; x + radius < size.width; ++x) {
            const int pixel = (row + radius) * size.width + x;
            const int axis = sums[pixel].y > sums[pixel].x ? 1 : 0;
            const int stride = axis == 1 ? size.width : 1;
            if (sums[pixel][axis] <= sums[pixel - stride][axis] || sums[pixel][axis] < sums[pixel + stride][axis])
                continue;
            for (std::size_t i = 0; i < frames.size(); ++i) {
                const Image<glm::vec2>& frame = magnitudes[i];
                prominences[i] = frame[pixel][axis] -
                                 (frame[pixel - radius * stride][axis] + frame[pixel + radius * stride][axis]) / 2;
            }
            consistency[pixel] =
                compute_consistency(prominences, options.outline_noise_floor, options.variation_weight);
        }
    });
    return consistency;
}

}  // namespace lume::timelapse
