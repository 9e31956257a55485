#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "analysis/timelapse/encode/srgb_codes.h"
#include "analysis/timelapse/shade_prior/shade_estimate.h"
#include "engine/math/solar_position.h"
#include "engine/math/statistics.h"
#include "shaders/shared/timelapse_model.h"

namespace lume::timelapse {

/// The sunlight basis curve B as a polynomial in c = cos(hour angle - shift):
///   B(c) = c + offset + quadratic max(c, 0)^2 + cubic max(c, 0)^3.
/// Zero coefficients give Lambert's law. B is even in the hour angle, because an asymmetric lobe is indistinguishable
/// from a sun that brightens through the day.
struct SunLobe {
    float offset = 0;
    float quadratic = 0;
    float cubic = 0;

    [[nodiscard]] float evaluate(float cosine) const {
        const float clamped_cosine = std::max(cosine, 0.0F);
        return cosine + offset + clamped_cosine * clamped_cosine * (quadratic + cubic * clamped_cosine);
    }
};

/// Sines and cosines of the sun's hour angle and declination in one time bin.
struct SunAngles {
    float cos_hour, sin_hour, cos_declination, sin_declination;

    explicit SunAngles(math::EquatorialDirection sun)
        : cos_hour(std::cos(sun.hour_angle)),
          sin_hour(std::sin(sun.hour_angle)),
          cos_declination(std::cos(sun.declination)),
          sin_declination(std::sin(sun.declination)) {}

    /// Returns cos(hour angle - shift). `normal` is (cos(shift), sin(shift), tan(tilt)).
    [[nodiscard]] float compute_cosine(glm::vec3 normal) const { return cos_hour * normal.x + sin_hour * normal.y; }

    /// Returns the renderer's sun shading of a surface with that `normal`. `tilt_radians` is atan(normal.z), which
    /// callers compute once per pixel.
    [[nodiscard]] float compute_shading(const SunLobe& lobe, glm::vec3 normal, float tilt_radians) const {
        shared::Illumination light{};
        light.sun_position = {0, cos_declination, sin_declination, 0};
        return shared::compute_sun_shading(lobe.evaluate(compute_cosine(normal)), tilt_radians, light);
    }
};

/// Lower bound of the sky curve, which the solvers divide by.
inline constexpr float kMinSkyIntensity = 1e-4F;

/// The illumination in one time bin, in linear RGB. The colours include the camera's exposure.
struct BinIllumination {
    glm::vec3 sky{0};
    glm::vec3 sun{0};
    /// Basis curves of the extra sky, sun and glow terms.
    std::array<glm::vec3, shared::kTermCount> terms{};
    math::EquatorialDirection sun_position;
    /// Weight of the bin in daylight fits: 1 by day and near 0 at night, when artificial light dominates.
    float daylight_weight = 1;
    /// False after sunset and during long overcast intervals.
    bool is_sunny = true;

    [[nodiscard]] float get_sun_to_sky_ratio() const {
        constexpr float kEpsilon = 1e-6F;
        return average_channels(sun) / (average_channels(sky) + kEpsilon);
    }
};

/// The factors that all pixels share: the basis curves H of Sunkavalli et al. 2007, equation 4, and the statistics of
/// the sample pixels from which they were fitted.
struct IlluminationCurves {
    std::vector<BinIllumination> bins;
    SunLobe lobe;
    /// Sensor noise in one bin: the standard deviation divided by the square root of the linear intensity.
    float sensor_noise = 0;
    /// The hour angle at the centre of the sunny interval, in radians. Shifts lie within pi of it.
    float centre_hour_angle = 0;
    /// Median of the log skylight intensity, over the sample pixels observed in both sun and shadow.
    float median_log_skylight = 0;
    /// Standard deviation of the log sunlight-to-skylight ratio, over the same pixels.
    float log_ratio_sigma = 0;
    /// Expected weight of each sky term per unit of sin(shift - centre_hour_angle).
    std::array<float, shared::kSkyTermCount> orientation_weights{};
    /// In the units of these curves. Shared between copies, and never null.
    std::shared_ptr<const ShadePrior> shade_prior = std::make_shared<ShadePrior>();
    /// Geometric mean of the sample pixels' energies (-2 log probability).
    float mean_energy = 0;

    [[nodiscard]] std::vector<SunAngles> compute_sun_angles() const {
        return math::transform_to_vector(bins, [](const BinIllumination& bin) { return SunAngles(bin.sun_position); });
    }

    /// Returns the first bin whose declination differs from that of `first_bin` by more than `tolerance_degrees`, or
    /// the bin count if there is none.
    [[nodiscard]] int find_season_end(int first_bin, float tolerance_degrees) const {
        const float declination = bins[first_bin].sun_position.declination;
        const auto season_end = std::find_if(bins.begin() + first_bin, bins.end(), [&](const BinIllumination& bin) {
            return std::abs(bin.sun_position.declination - declination) > glm::radians(tolerance_degrees);
        });
        return static_cast<int>(season_end - bins.begin());
    }

    /// Returns the sum of the bins' daylight weights.
    [[nodiscard]] float count_daylight_bins() const {
        float sum = 0;
        for (const BinIllumination& bin : bins) sum += bin.daylight_weight;
        return sum;
    }
};

}  // namespace lume::timelapse
