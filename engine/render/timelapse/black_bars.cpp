#include "engine/render/timelapse/black_bars.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "engine/math/statistics.h"
#include "engine/scene/timelapse/sampling.h"
#include "shaders/shared/colour.h"

namespace lume::render {
namespace {

/// Returns the thickness in pixels of the bar at one side of the image, or 0. `get_value(line, position)` counts lines
/// from that side.
template <typename GetValue>
int measure_bar_thickness(int line_count, int line_length, GetValue get_value, const BlackBarOptions& options) {
    const int stride = line_length / options.line_sample_count + 1;
    const auto measure_content_fraction = [&](int line) {
        math::WeightedMean<float> fraction;
        for (int position = line % stride; position < line_length; position += stride)
            fraction.add(get_value(line, position) > options.max_bar_value ? 1 : 0);
        return fraction.get_mean();
    };
    const int max_thickness = line_count / 2 - options.edge_width_pixels;
    int thickness = 0;
    while (thickness < max_thickness && measure_content_fraction(thickness) == 0) ++thickness;
    const bool has_straight_edge =
        thickness < max_thickness &&
        measure_content_fraction(thickness + options.edge_width_pixels) > options.min_content_fraction;
    return has_straight_edge ? thickness : 0;
}

}  // namespace

Rect find_content_rect(const scene::TimelapseScene& scene, const BlackBarOptions& options) {
    const auto brightest = std::ranges::max_element(scene.frames, {}, [](const scene::FrameLight& light) {
        return shared::luminance((light.sky + light.sun) * light.exposure);
    });
    const scene::TimelapseEvaluator evaluator(scene, static_cast<double>(brightest - scene.frames.begin()));
    const auto get_value = [&](int x, int y) {
        const glm::vec3 colour = evaluator.compute_as_shot_colour(x, y);
        return std::max({colour.r, colour.g, colour.b});
    };
    const auto [width, height] = scene.size();
    const auto get_right_value = [&](int line, int y) { return get_value(width - 1 - line, y); };
    const auto get_top_value = [&](int line, int x) { return get_value(x, line); };
    const auto get_bottom_value = [&](int line, int x) { return get_value(x, height - 1 - line); };
    return {.left = measure_bar_thickness(width, height, get_value, options),
            .top = measure_bar_thickness(height, width, get_top_value, options),
            .right = width - measure_bar_thickness(width, height, get_right_value, options),
            .bottom = height - measure_bar_thickness(height, width, get_bottom_value, options)};
}

}  // namespace lume::render
