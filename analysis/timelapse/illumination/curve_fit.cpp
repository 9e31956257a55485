#include "analysis/timelapse/illumination/curve_fit.h"

#include <algorithm>
#include <cmath>

#include "engine/math/least_squares.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Sets the sky terms to three known causes of variation between shadowed surfaces.
void initialise_sky_terms(IlluminationCurves& curves, const SkyTermOptions& options) {
    math::WeightedMean<float> mean_ratio;
    for (const BinIllumination& light : curves.bins)
        mean_ratio.add(light.get_sun_to_sky_ratio(), light.daylight_weight);
    for (BinIllumination& light : curves.bins) {
        const float angle = light.sun_position.hour_angle - curves.centre_hour_angle;
        light.terms[0] = options.interreflection_amplitude *
                         (light.sun / (mean_ratio.get_mean() + options.interreflection_ratio_offset) - light.sky);
        light.terms[1] = options.azimuth_amplitude * std::sin(angle) * light.sky;
        light.terms[2] = options.elevation_amplitude * (std::cos(2 * angle) - 0.5F + glm::vec3(1, 0, -1)) * light.sky;
    }
}

/// The sky is brightest around the sun, so a shadowed surface is brighter while it faces the sun. This fits the
/// combination of sky terms that best reproduces that effect.
void fit_orientation_weights(IlluminationCurves& curves, const SkyTermOptions& options) {
    math::LeastSquares<kSkyUnknownCount> equations;
    for (const BinIllumination& light : curves.bins) {
        if (!light.is_sunny) continue;
        math::LeastSquares<kSkyUnknownCount>::Vector row{1};
        for (int k = 0; k < shared::kSkyTermCount; ++k) row[1 + k] = light.terms[k].g / light.sky.g;
        const float angle = light.sun_position.hour_angle - curves.centre_hour_angle;
        equations.add(row, options.circumsolar_amplitude * std::sin(angle), light.daylight_weight);
    }
    for (int k = 1; k < kSkyUnknownCount; ++k)
        equations.add_prior(k, 0, options.orientation_ridge * equations.get_precision(0));
    const auto weights = equations.solve();
    std::copy(weights.begin() + 1, weights.end(), curves.orientation_weights.begin());
}

/// Where one surface orientation fills the view, a weak winter sun and a tilt away from it are nearly
/// indistinguishable. The alternation resolves that slowly, so it starts from a sun-to-sky ratio that is independent of
/// the declination.
void remove_seasonal_trend(IlluminationCurves& curves, const CurveFitOptions& options) {
    math::WeightedMean<float> mean_declination;
    for (const BinIllumination& light : curves.bins)
        mean_declination.add(light.sun_position.declination, light.is_sunny ? 1 : 0);
    math::LeastSquares<2> trend;
    for (const BinIllumination& light : curves.bins) {
        if (!light.is_sunny) continue;
        trend.add({1, light.sun_position.declination - mean_declination.get_mean()},
                  std::log(light.get_sun_to_sky_ratio() + options.seasonal_ratio_offset), 1);
    }
    trend.add_prior(1, 0, options.seasonal_slope_ridge * trend.get_precision(0));
    const float slope = trend.solve()[1];
    for (BinIllumination& light : curves.bins)
        light.sun *= std::exp(-slope * (light.sun_position.declination - mean_declination.get_mean()));
}

}  // namespace

void classify_sunny_bins(IlluminationCurves& curves, const SunnyBinOptions& options) {
    const int bin_count = static_cast<int>(curves.bins.size());
    const int radius = options.base_radius_bins + std::min(bin_count, options.max_bin_count) / options.radius_divisor;
    const float peak_ratio = math::compute_quantile(
        math::transform_to_vector(curves.bins, &BinIllumination::get_sun_to_sky_ratio), options.peak_quantile);
    const float min_ratio = std::max(options.min_ratio, options.min_peak_fraction * peak_ratio);
    const auto has_visible_sun = [&](int first_bin, int last_bin) {
        return std::any_of(curves.bins.begin() + std::max(first_bin, 0),
                           curves.bins.begin() + std::min(last_bin + 1, bin_count),
                           [&](const BinIllumination& light) { return light.get_sun_to_sky_ratio() > min_ratio; });
    };
    for (int bin = 0; bin < bin_count; ++bin) {
        curves.bins[bin].is_sunny = curves.bins[bin].daylight_weight > options.min_daylight_weight &&
                                    has_visible_sun(bin - radius, bin) && has_visible_sun(bin, bin + radius);
    }
}

IlluminationCurves prepare_curves(IlluminationCurves curves, const CurveFitOptions& options) {
    initialise_sky_terms(curves, options.sky_terms);
    classify_sunny_bins(curves, options.sunny_bins);
    remove_seasonal_trend(curves, options);
    fit_orientation_weights(curves, options.sky_terms);
    return curves;
}

IlluminationCurves fit_curves(const BinnedSequence& sequence, IlluminationCurves curves, const TileSolver& solve_tile,
                              const CurveFitSchedule& schedule, const CurveFitOptions& options) {
    for (int iteration = 0; iteration < schedule.iteration_count; ++iteration) {
        update_curves(curves, solve_sample_pixels(sequence, curves, solve_tile, schedule.tile_count, options.samples),
                      options.update, solve_tile.options.observation_model);
        if (!schedule.fits_lobe) curves.lobe = {};
        classify_sunny_bins(curves, options.sunny_bins);
        fit_orientation_weights(curves, options.sky_terms);
    }
    for (BinIllumination& light : curves.bins) {
        if (!light.is_sunny) light.sun = glm::vec3(0);
    }
    return curves;
}

}  // namespace lume::timelapse
