#pragma once

#include <array>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/tile.h"

namespace lume::timelapse {

struct DiscontinuityOptions {
    /// Bins with a lower daylight weight are ignored.
    float min_daylight_weight = 0.5F;
    /// Bins whose declination exceeds the mean by this many degrees form a separate season.
    float season_tolerance_degrees = 5;
    /// Weights of the inner (ranks 2 to 5) and the outer (ranks 1 to 6) range of the eight sorted log ratios in their
    /// robust standard deviation.
    float inner_range_weight = 0.49F;
    float outer_range_weight = 0.12F;
    /// Variance of a log ratio due to noise, in multiples of sensor_noise^2 / intensity.
    float noise_variance_gain = 0.2F;
    /// Residual camera shake varies the ratio at high-contrast edges, so the variance is divided by
    /// 1 + contrast_discount * (median log ratio)^2.
    float contrast_discount = 0.3F;
    /// Linear intensity added to the skylight before taking its log and its chromaticity.
    float intensity_offset = 0.003F;
    /// Scales of log intensity and of chromaticity such that a distance of 1 suggests a different material.
    float log_intensity_scale = 0.7F;
    float chromaticity_scale = 2;
    /// The geometric discontinuity of a typical silhouette, which bounds each side in sum_geometric_discontinuities.
    float silhouette_variance = 0.1F;
};

/// The dissimilarity of two adjacent pixels.
struct Discontinuity {
    /// Variance over the day of the log of their intensity ratio, less the noise. Texture leaves the ratio constant and
    /// a moving shadow changes it only briefly, so it is large only at a crease or a silhouette.
    float geometric = 0;
    /// Squared distance between their skylight colours.
    float colour = 0;
};

/// The discontinuities between a pixel and its left and upper neighbours.
struct PixelDiscontinuities {
    Discontinuity left, up;
};

/// Returns the sum of the geometric discontinuities on the four sides of pixel (x, y).
[[nodiscard]] float sum_geometric_discontinuities(const Image<PixelDiscontinuities>& discontinuities, int x, int y,
                                                  const DiscontinuityOptions& options);

/// Detects boundaries between surfaces from the appearance profiles, without a fitted model.
class DiscontinuityDetector {
public:
    static constexpr int kIntervalCount = 8;
    /// The log of a pixel's linear intensity in each interval of the day.
    using LogIntensityProfile = std::array<float, kIntervalCount>;

    DiscontinuityDetector(Size size, const IlluminationCurves& curves, const DiscontinuityOptions& options);

    /// Different tiles may be added concurrently.
    void add_tile(const Tile& tile, const TileProfiles& profiles);

    /// Black pixels of `skylight` are sky, and get a discontinuity that blocks all smoothing.
    [[nodiscard]] Image<PixelDiscontinuities> compute_discontinuities(const Image<glm::vec3>& skylight) const;

private:
    /// The daylight bins, sorted by sun position and split into equal intervals.
    std::array<std::vector<int>, kIntervalCount> interval_bins_;
    Image<LogIntensityProfile> log_profiles_;
    float sensor_noise_;
    DiscontinuityOptions options_;
};

}  // namespace lume::timelapse
