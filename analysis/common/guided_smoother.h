#pragma once

#include <algorithm>
#include <glm/vec2.hpp>
#include <vector>

#include "engine/core/image.h"
#include "engine/core/parallel.h"

namespace lume::analysis {

/// Replaces `values` u0 by an approximate minimiser of
///   sum_p |u(p) - u0(p)|^2 + smoothness sum_p (links(p).x |u(right of p) - u(p)|^2 + links(p).y |u(below p) -
///   u(p)|^2),
/// by exact solves along rows and columns in turn. Each iteration has a quarter of the previous one's smoothness, which
/// removes the streaks of the separable solves. `links` must be 0 toward pixels outside the image.
template <typename Value>
void smooth_along_links(Image<Value>& values, const Image<glm::vec2>& links, float smoothness, int iteration_count) {
    // Thomas algorithm on `line_count` adjacent lines at once, which keeps the column solves cache-friendly.
    const auto solve_lines = [&](int first_pixel, int line_count, int line_stride, int length, int step, int axis) {
        Image<float> factors({line_count, length});
        for (int i = 0; i < length; ++i) {
            for (int line = 0, pixel = first_pixel + i * step; line < line_count; ++line, pixel += line_stride) {
                const float next_link = smoothness * links[pixel][axis];
                float pivot = 1 + next_link;
                if (i > 0) {
                    const float previous_link = smoothness * links[pixel - step][axis];
                    pivot += previous_link * (1 - factors(line, i - 1));
                    values[pixel] += previous_link * values[pixel - step];
                }
                factors(line, i) = next_link / pivot;
                values[pixel] *= 1 / pivot;
            }
        }
        for (int i = length - 2; i >= 0; --i) {
            for (int line = 0, pixel = first_pixel + i * step; line < line_count; ++line, pixel += line_stride)
                values[pixel] += factors(line, i) * values[pixel + step];
        }
    };
    constexpr int kBandRows = 4;
    constexpr int kBandColumns = 16;
    const int width = values.width();
    const int height = values.height();
    for (int iteration = 0; iteration < iteration_count; ++iteration, smoothness /= 4) {
        parallel_for((height + kBandRows - 1) / kBandRows, [&](int band) {
            const int y = band * kBandRows;
            solve_lines(y * width, std::min(kBandRows, height - y), width, width, 1, 0);
        });
        parallel_for((width + kBandColumns - 1) / kBandColumns, [&](int band) {
            const int x = band * kBandColumns;
            solve_lines(x, std::min(kBandColumns, width - x), 1, height, width, 1);
        });
    }
}

}  // namespace lume::analysis
