#include "analysis/timelapse/pixel_fit/parameter_smoothing.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"

namespace lume::timelapse {
namespace {

/// Parallel rows or columns. Pixel i of a line has the index first_pixel + line * line_stride + i * pixel_stride.
struct ScanlineBand {
    int first_pixel, line_count, line_stride, length, pixel_stride;
    /// Selects the discontinuity between a pixel and its predecessor on the line.
    Discontinuity PixelDiscontinuities::* predecessor;
};

/// The Kalman update: multiplies `estimate` by the Gaussian `measurement`.
inline void fuse_estimates(GaussianEstimate& estimate, const GaussianEstimate& measurement) {
    constexpr float kPrecisionEpsilon = 1e-9F;
    for (int k = 0; k < kPaddedParameterCount; ++k) {
        estimate.precision[k] += measurement.precision[k];
        estimate.mean[k] += (measurement.mean[k] - estimate.mean[k]) * measurement.precision[k] /
                            (estimate.precision[k] + kPrecisionEpsilon);
    }
}

/// The Kalman prediction: adds the variance of one step across `discontinuity`. `pixel_size` is a fraction of the side
/// of the image.
inline void propagate_estimate(GaussianEstimate& estimate, Discontinuity discontinuity, float pixel_size,
                               const ParameterSmoothingOptions& options) {
    const float geometric = discontinuity.geometric * (1 + options.crease_gain * discontinuity.geometric);
    for (int k = 0; k < kPaddedParameterCount; ++k) {
        const float variance = pixel_size * options.distance_variance[k] + geometric * options.geometric_variance[k] +
                               discontinuity.colour * options.colour_variance[k];
        estimate.precision[k] /= 1 + estimate.precision[k] * variance;
    }
}

/// Runs a forward and a backward Kalman filter along each line of `band`, and fuses them.
LUME_VECTORISED void smooth_scanlines(Image<GaussianEstimate>& estimates,
                                      const Image<PixelDiscontinuities>& discontinuities, const ScanlineBand& band,
                                      const ParameterSmoothingOptions& shared_options) {
    // A local copy cannot alias the estimates, so it stays in registers.
    const ParameterSmoothingOptions options = shared_options;
    const float pixel_size = 1 / std::sqrt(static_cast<float>(estimates.size().area()));
    Image<GaussianEstimate> forward_messages({band.line_count, band.length});
    for (int i = 1; i < band.length; ++i) {
        for (int line = 0, pixel = band.first_pixel + i * band.pixel_stride; line < band.line_count;
             ++line, pixel += band.line_stride) {
            GaussianEstimate message = forward_messages(line, i - 1);
            fuse_estimates(message, estimates[pixel - band.pixel_stride]);
            propagate_estimate(message, discontinuities[pixel].*band.predecessor, pixel_size, options);
            forward_messages(line, i) = message;
        }
    }
    std::vector<GaussianEstimate> backward_messages(band.line_count);
    for (int i = band.length - 1; i >= 0; --i) {
        for (int line = 0, pixel = band.first_pixel + i * band.pixel_stride; line < band.line_count;
             ++line, pixel += band.line_stride) {
            const GaussianEstimate measurement = estimates[pixel];
            GaussianEstimate message = backward_messages[line];
            fuse_estimates(message, measurement);
            GaussianEstimate posterior = message;
            fuse_estimates(posterior, forward_messages(line, i));
            for (int k = 0; k < kPaddedParameterCount; ++k) {
                posterior.precision[k] =
                    measurement.precision[k] +
                    options.neighbour_precision_fraction * (posterior.precision[k] - measurement.precision[k]);
            }
            estimates[pixel] = posterior;
            propagate_estimate(message, discontinuities[pixel].*band.predecessor, pixel_size, options);
            backward_messages[line] = message;
        }
    }
}

}  // namespace

GaussianEstimate make_gaussian_estimate(const PixelFit& fit, const ParameterSmoothingOptions& options) {
    const float inflation = options.base_inflation + options.residual_inflation * fit.mean_squared_residual;
    GaussianEstimate estimate{fit.parameters};
    for (int k = 0; k < kParameterCount; ++k) {
        estimate.precision[k] =
            options.min_precision + fit.precision[k] / (inflation + fit.precision[k] * options.min_variance[k]);
    }
    return estimate;
}

void smooth_parameters(Image<GaussianEstimate>& estimates, const Image<PixelDiscontinuities>& discontinuities,
                       int iteration_count, const ParameterSmoothingOptions& options,
                       const DiscontinuityOptions& discontinuity_options) {
    // Interleaving several lines hides the latency of each line's recurrence.
    constexpr int kRowsPerBand = 4;
    constexpr int kColumnsPerBand = 8;
    const int width = estimates.width();
    const int height = estimates.height();
    // Rows of pure sky at the top have no estimates.
    const auto is_measured = [](const GaussianEstimate& estimate) { return estimate.precision[0] > 0; };
    int first_row = 0;
    while (first_row + 1 < height && std::ranges::none_of(estimates.row(first_row), is_measured)) ++first_row;

    // A pixel on a crease mixes two surfaces and fits neither.
    parallel_for(height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            const float crease = sum_geometric_discontinuities(discontinuities, x, y, discontinuity_options);
            const float scale = 1 / (1 + options.mixed_pixel_gain * crease);
            for (float& precision : estimates(x, y).precision) precision *= scale;
        }
    });
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        parallel_for((height - first_row + kRowsPerBand - 1) / kRowsPerBand, [&](int band) {
            const int y = first_row + band * kRowsPerBand;
            smooth_scanlines(estimates, discontinuities,
                             {.first_pixel = y * width,
                              .line_count = std::min(kRowsPerBand, height - y),
                              .line_stride = width,
                              .length = width,
                              .pixel_stride = 1,
                              .predecessor = &PixelDiscontinuities::left},
                             options);
        });
        parallel_for((width + kColumnsPerBand - 1) / kColumnsPerBand, [&](int band) {
            const int x = band * kColumnsPerBand;
            smooth_scanlines(estimates, discontinuities,
                             {.first_pixel = first_row * width + x,
                              .line_count = std::min(kColumnsPerBand, width - x),
                              .line_stride = 1,
                              .length = height - first_row,
                              .pixel_stride = width,
                              .predecessor = &PixelDiscontinuities::up},
                             options);
        });
    }
}

}  // namespace lume::timelapse
